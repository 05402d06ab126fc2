#pragma once

#include <functional>
#include <vector>

#include "kernels/runs/chunk_source.h"

namespace ducktb {

// What a chunk should hold: Evaluator::derive for each of its positions, worked out 64 entries at a time. An index
// with no position gets a draw, so Chunk(shape, values) has the bytes of a dense file.
//
// It reads the other side to move of the same table, and the smaller tables. Only where a double step can be taken en
// passant does it ask `source` for entries of its own side, and those have that pawn further on.
// Under orthodox rules it takes a move to be illegal if its target is stored as such.
// With `wanted`, which is given the first index of each run, it may leave the other runs as draws.
Values merge_chunk(const Variant& variant, Metric metric, const ChunkSource& source, const Layout& layout, Index number,
                   const std::function<bool(Index)>& wanted = {});

// Whether the last axis is a man's 64 squares. With bare kings it is their pairs.
inline bool has_lane_man(const Layout& layout) { return layout.pieces() > 0 || layout.has_every_pair(); }

// Which of the 64 indices from `first`, a multiple of 64, are positions.
Bitboard positions_in_run(const Layout& layout, Index first);

// The chunks of one side, so ordered that those which have the same successors are close together.
std::vector<Index> merge_order(const Layout& layout, Color to_move);
// In that order, a king pair is read while the mover's king crosses three ranks.
constexpr Index pairs_that_merges_reread = 24;

}  // namespace ducktb
