#pragma once

#include <span>

#include "io/deflate/chunk_codec.h"
#include "io/hdf5/handles.h"
#include "table/layout.h"

namespace ducktb {

// Reads one chunk's streams from a table's open datasets, and inflates them into `inflated`, which has their shape.
// False if they are missing or damaged.
bool read_stored_chunk(std::span<const hdf5::Handle> datasets, const Layout& layout, Index chunk,
                       std::uint64_t checksum, Chunk& inflated);

// The same by way of HDF5's own filters, whatever the datasets' chunks or layout. Throws hdf5::Failure.
bool read_repacked_chunk(std::span<const hdf5::Handle> datasets, const Layout& layout, Index chunk,
                         std::uint64_t checksum, Chunk& inflated);

}  // namespace ducktb
