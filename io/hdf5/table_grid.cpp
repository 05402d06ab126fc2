#include "io/hdf5/table_grid.h"

#include <algorithm>

namespace ducktb {
namespace {

constexpr hsize_t squares_of_a_pawn = 48;
constexpr hsize_t first_square_of_a_pawn = 8;

int pair_dimension(const Layout& layout) { return 1 + layout.pawns(); }

}  // namespace

hdf5::Extents grid_extents(const Layout& layout) {
  hdf5::Extents extents{2};
  extents.insert(extents.end(), layout.pawns(), squares_of_a_pawn);
  extents.push_back(layout.pairs().size());
  extents.insert(extents.end(), layout.pieces(), 64);
  return extents;
}

hdf5::Extents grid_chunk_extents(const Layout& layout) {
  hdf5::Extents extents(2 + layout.pawns() + layout.pieces(), 1);
  hsize_t rest = layout.chunk_entries();
  for (int piece = layout.pieces(); piece > 0; --piece) {
    const hsize_t extent = std::min<hsize_t>(rest, 64);
    extents[pair_dimension(layout) + piece] = extent;
    rest /= extent;
  }
  extents[pair_dimension(layout)] = rest;
  return extents;
}

hdf5::Extents grid_limits(const Layout& layout) {
  hdf5::Extents limits = grid_extents(layout);
  limits[pair_dimension(layout)] = layout.entries_per_placement() / layout.entries_per_pair();

  // HDF5's array index has a place for every chunk, written or not. With many like pawns few are written, and two
  // unlimited dimensions make it use a B-tree, which lists those alone.
  hsize_t all_placements = 1;
  for (int pawn = 0; pawn < layout.pawns(); ++pawn) all_placements *= squares_of_a_pawn;
  if (all_placements > 8 * layout.placements().size()) limits[0] = limits[1] = H5S_UNLIMITED;
  return limits;
}

GridPoint chunk_origin(const Layout& layout, Index chunk) {
  const Index first = chunk << layout.chunk_bits();
  const Layout::Cell cell = layout.cell_of(first);
  GridPoint origin{cell.to_move};
  for (int pawn = 0; pawn < layout.pawns(); ++pawn)
    origin[1 + pawn] = layout.placements()[cell.placement][pawn] - first_square_of_a_pawn;
  origin[pair_dimension(layout)] = cell.pair;
  for (int piece = 1; piece <= layout.pieces(); ++piece)
    origin[pair_dimension(layout) + piece] = first >> 6 * (layout.pieces() - piece) & 63;
  return origin;
}

}  // namespace ducktb
