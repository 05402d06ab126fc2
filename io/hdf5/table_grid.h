#pragma once

#include <array>

#include "io/hdf5/handles.h"
#include "table/layout.h"

namespace ducktb {

// By Dataset.
constexpr std::array<const char*, 3> dataset_names = {"score", "gap", "square"};

// A Layout as HDF5 dimensions: the side to move, 48 squares a pawn, the king pair, 64 squares a piece.
hdf5::Extents grid_extents(const Layout& layout);
hdf5::Extents grid_chunk_extents(const Layout& layout);
// How far the dimensions could grow. That decides which kind of chunk index HDF5 uses.
hdf5::Extents grid_limits(const Layout& layout);

using GridPoint = std::array<hsize_t, H5S_MAX_RANK>;
GridPoint chunk_origin(const Layout& layout, Index chunk);

}  // namespace ducktb
