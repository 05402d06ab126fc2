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
  const Row* stored;  // the same block as its tile holds it
  const std::uint8_t* pool;
  const std::uint8_t* image;  // of each square, in the target
  const std::uint8_t* back;
  std::uint8_t man;
  std::uint8_t group;
};

struct alignas(64) TurnedBlock {
  std::array<Row, std::size_t{2} * block_rows> words;
};

struct alignas(64) VectorRows {
  std::array<Row, most_vector_rows> rows;
};

// Where one move is good, in the rows of one vector or in one row. The label is the move times 64, plus the row.
struct GoodMoveLists {
  std::vector<VectorRows> vectors;  // room for them: narrower ones are packed
  std::vector<std::uint32_t> vector_labels;
  std::vector<Row> rows;
  std::vector<std::uint64_t> row_labels;
};

struct Workspace::Scratch {
  alignas(64) std::array<Row, most_tile_rows> marks{};  // all clear between passes
  alignas(64) std::array<Row, most_tile_rows> todo{};
  alignas(64) BlockRows touched{};  // those of a block's `todo` that have a good move
  // For each entry of a block, the squares that have survived its good moves so far; all of them between merges.
  alignas(64) std::array<Bitboard, std::size_t{block_rows} * 64> survivors{};
  std::vector<BlockMove> moves;
  std::vector<TurnedBlock> turned;
  GoodMoveLists good;
  Changes twinned;
  Bytes events = Bytes(most_tile_rows * 65 + 2 * vector_slack);
};

}  // namespace ducktb
