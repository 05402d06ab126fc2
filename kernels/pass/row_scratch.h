#pragma once

#include <vector>

#include "kernels/pass/row_kernel.h"
#include "kernels/state/track.h"

namespace ducktb {

// No vector is taken wider than a rank of the line man.
constexpr int most_vector_rows = 8;

// A move of an outer man or of the block man, as one block sees it.
struct alignas(64) BlockMove {
  const Row* seen;  // the target block's planes, turned to match this block
  Bitboard rows;    // where the move is possible
  Row lanes;
  Row near;           // the lanes in which it has one empty blocker at most, unless it takes the line man
  Row unblockable;    // and those in which it has none
  std::uint64_t ray;  // along which each move has all the blockers of those before
  std::uint64_t group;
  Bitboard blockers;
};

// What an entry-by-entry merge needs to know of a move that leads to another row.
struct alignas(64) RowMove {
  const Bitboard* blockers;
  std::size_t line_mask;  // 63 if they differ from row to row, else 0
  const Row* target;      // the block as its tile holds it
  const std::uint8_t* pool;
  const std::uint8_t* line_image;  // where each row and each lane lie there
  const std::uint8_t* lane_image;
  const std::uint8_t* back;  // from its squares to ours
};

// A block that a later merge will read.
struct ComingBlock {
  const Row* planes;
  std::size_t row_flips;  // the bits in which its rows' numbers differ from ours
};

struct alignas(64) TurnedBlock {
  std::array<Row, std::size_t{2} * block_rows> words;
};

struct alignas(64) VectorRows {
  std::array<Row, most_vector_rows> rows;
};

// Sets of squares, each with a label.
struct LabelledSets {
  std::vector<Bitboard> sets;
  std::vector<std::uint32_t> labels;

  void resize(std::size_t size) {
    sets.resize(size);
    labels.resize(size);
  }
};

// Where one move is good, and where it is full, in the rows of one vector.
struct alignas(64) GoodVector {
  VectorRows good;
  VectorRows full;
  std::uint32_t label;
};

// Room for any record. Few of its pages are ever touched.
struct RecordParts {
  RecordParts() {
    events.allocate(std::size_t{most_tile_rows} * 8);
    whole_rows.allocate(most_tile_rows * sizeof(WholeRow));
    squares.allocate(most_tile_rows * 64 + vector_slack);
    whole_squares.allocate(squares.size());
  }

  Buffer<std::uint8_t> events;
  Buffer<std::uint8_t> whole_rows;
  Buffer<std::uint8_t> squares;
  Buffer<std::uint8_t> whole_squares;
};

struct Workspace::Scratch {
  alignas(64) std::array<Row, most_tile_rows> marks{};  // all clear between passes
  alignas(64) std::array<Row, most_tile_rows> todo{};
  // Of a block's `todo`: the lanes that the sieve leaves open, those of them in which the lane man has a good move,
  // and the lanes that it finds to have many survivors.
  alignas(64) BlockRows unclear{};
  alignas(64) BlockRows lane_man_good{};
  alignas(64) BlockRows spared{};
  // For each entry of a block, the squares that have survived its good moves so far; all of them between merges.
  alignas(64) std::array<Bitboard, std::size_t{block_rows} * 64> survivors{};
  std::vector<BlockMove> moves;
  std::vector<TurnedBlock> turned;
  std::vector<ComingBlock> coming;
  std::vector<RowMove> row_moves;  // the line man's hops, then `moves`
  std::vector<GoodVector> good_vectors;
  // The lanes of a row in which a move is full, or good but not full. The label is the move times 64, plus the row.
  LabelledSets full;
  LabelledSets partial;
  // The targets of an entry's good moves with the lane man. The label is the row times 64, plus the lane.
  LabelledSets lane_targets;
  Changes twinned;
  RecordParts record_parts;

  void make_room(std::size_t most_moves) {
    if (moves.size() >= most_moves) return;
    moves.resize(most_moves);
    turned.resize(most_moves);
    coming.resize(most_moves + 2);
    row_moves.resize(most_moves);
    good_vectors.resize(most_moves);
    full.resize((most_moves + 1) * block_rows);
    partial.resize(most_moves * block_rows);
    lane_targets.resize(block_rows * 64 + 1);
  }
};

}  // namespace ducktb
