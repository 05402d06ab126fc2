#pragma once

#include <vector>

#include "kernels/row_kernel.h"

namespace ducktb {

// No vector is taken wider than a rank of the line man.
constexpr int most_vector_rows = 8;

// A move of an outer man or of the block man, as one block sees it.
struct BlockMove {
  const Row* seen;  // the target block's planes, turned to match this block
  Bitboard rows;    // where the move is possible
  Row lanes;
  Row ends_group;  // all bits or none
  Bitboard blockers;
  const Tile* target;
  int first_row;  // of the target block
  Symmetry symmetry;
  std::uint8_t man;
  std::uint8_t group;
};

struct alignas(64) TurnedBlock {
  std::array<Row, std::size_t{2} * block_rows> words;
};

struct alignas(64) VectorRows {
  std::array<Row, most_vector_rows> rows;
};

struct Workspace::Scratch {
  alignas(64) std::array<Row, most_tile_rows> marks{};  // all clear between passes
  alignas(64) BlockRows todo{};
  // For each lane of a vector, the squares that have survived its good moves so far; all of them between merges.
  alignas(64) std::array<Bitboard, std::size_t{most_vector_rows} * 64> survivors{};
  std::vector<BlockMove> moves;
  std::vector<TurnedBlock> turned;
  std::vector<VectorRows> good;         // by move: the lanes in which it is good
  std::vector<std::uint8_t> good_rows;  // by move: the rows that have some
  Bytes events = Bytes(most_tile_rows * 65 + 2 * vector_slack);
};

}  // namespace ducktb
