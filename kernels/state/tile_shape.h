#pragma once

#include <array>

#include "table/material.h"

namespace ducktb {

// The 64 squares of the last man, the lane man, as the bits of one word.
using Row = Bitboard;

// A block is the 64 rows of the man before him, the line man.
constexpr int block_rows = 64;
constexpr int most_tile_rows = 64 * block_rows;

// A tile is a run of the index in which all but the last two or three men, the inner men, stand still.
// With three, the first of them is the block man. A tile is the unit of a task, of paging and of what a rank owns.
struct TileShape {
  std::array<Man, max_table_men> men{};  // in the order of the axes; the inner men's squares mean nothing
  std::uint8_t size = 0;
  std::uint8_t inner = 0;
  Color to_move = white;
  std::uint8_t passed = no_square;  // as in Position
  std::uint8_t passer = no_square;
  Bitboard fixed = 0;  // the outer men's squares

  int outer() const { return size - inner; }
  int lane_man() const { return size - 1; }
  int line_man() const { return size - 2; }
  int blocks() const { return inner == 3 ? 64 : 1; }
  int rows() const { return blocks() * block_rows; }

  // If the block man and the line man are alike, each row has a twin with the two swapped, and one is merged for both.
  bool has_twins() const {
    return inner == 3 && men[outer()].kind == men[line_man()].kind && men[outer()].color == men[line_man()].color;
  }
  // Then the whole tile holds the results of a capture.
  bool outer_men_overlap() const { return count(fixed) != outer(); }
  Bitboard occupied(int block) const { return inner == 3 ? fixed | bit(block) : fixed; }
  bool has_positions(int block) const { return count(occupied(block)) == size - 2; }

  // For any man but the lane man.
  Square square_of(int man, int row) const {
    return man == line_man() ? row % block_rows : man < outer() ? men[man].square : row / block_rows;
  }

  // The lanes in which no two men share a square.
  Row positions(int row) const {
    const Bitboard taken = occupied(row / block_rows) | bit(row % block_rows);
    return count(taken) == size - 1 ? ~taken : 0;
  }

  Position position(int row, Square lane) const {
    Position result;
    for (int man = 0; man < size; ++man)
      result.add(men[man].kind, men[man].color, man == lane_man() ? lane : square_of(man, row));
    result.to_move = to_move;
    result.passed = passed;
    result.passer = passer;
    return result;
  }
};

// A table is solved twice, for White's wins and for Black's. The attacker's survivors are the Duck squares with
// which he does not win yet, and the defender's are those with which he is lost.
enum class Role : std::uint8_t { attacker, defender };

constexpr Role role_of(Color to_move, Color attacker) { return to_move == attacker ? Role::attacker : Role::defender; }

}  // namespace ducktb
