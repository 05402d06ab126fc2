#pragma once

#include <vector>

#include "kernels/state/tile.h"

// What is known about a tile before the first pass.

namespace ducktb {

using BlockRows = std::array<Row, block_rows>;

// The lanes of a block in which every king of this colour is attacked. Right wherever no two men overlap.
BlockRows checked_lanes(const Variant& variant, const TileShape& shape, int block, Color color);

// Sets the planes of a tile of positions and captures: nothing is won or lost yet.
void start_tile(const Variant& variant, const TileShape& shape, Role role, Tile& tile);
// The same for a tile whose entries stand for one move from each entry of another.
void start_exit_tile(Role role, Tile& tile);

// A position in which some Duck squares leave no move.
struct Stalemate {
  std::uint16_t row;
  std::uint8_t lane;
  Bitboard ducks;
};

// In rising order of row. Nearly every tile has none.
std::vector<Stalemate> find_stalemates(const Variant& variant, const TileShape& shape);

}  // namespace ducktb
