#pragma once

#include <vector>

#include "kernels/state/tile_shape.h"

namespace ducktb {

// Vector loops may run this many bytes past the end of what they need.
constexpr int vector_slack = 64;

// What one ply does to one tile, in rising order of row if a pass made it. It is a thread's scratch space, with room
// for any tile.
struct Changes {
  int count = 0;
  int square_count = 0;
  std::vector<std::uint16_t> rows = std::vector<std::uint16_t>(most_tile_rows + 1);
  std::vector<Row> any_flips = std::vector<Row>(most_tile_rows + 1);
  std::vector<Row> many_flips = std::vector<Row>(most_tile_rows + 1);
  // Of the entries that come to have a sole survivor, by row and lane.
  std::vector<std::uint8_t> squares = std::vector<std::uint8_t>(most_tile_rows * 64 + vector_slack);

  void clear() { count = square_count = 0; }
  bool empty() const { return count == 0; }

  // Keeps the row only if something flips, and takes no branch to decide.
  void add(int row, Row any, Row many) {
    rows[count] = static_cast<std::uint16_t>(row);
    any_flips[count] = any;
    many_flips[count] = many;
    count += static_cast<int>((any | many) != 0);
  }
};

// The lanes that these flips leave with a sole survivor.
constexpr Row lanes_given_square(Role role, Rules rules, Row any_flips, Row many_flips) {
  return rules != Rules::duck ? 0 : role == Role::attacker ? many_flips & ~any_flips : any_flips & ~many_flips;
}

// Copies each row of `half` to itself and to its twin: see TileShape::has_twins.
void add_twins(const Changes& half, Role role, Rules rules, Changes& whole);

}  // namespace ducktb
