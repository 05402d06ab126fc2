#pragma once

#include <span>

#include "kernels/runs/entry_run.h"

namespace ducktb {

// One move in 64 positions, the lanes, that differ in the square of the lane man.
struct MoveRun {
  EntryRun target;  // as the opponent sees it, and reset if the move resets the count
  Bitboard lanes;   // where the move is possible
  // For a move of the lane man these are as if he stood on a1: rotate them left by his square.
  Bitboard blockers;
  bool of_lane_man;
};

struct RunRules {
  bool duck;
  int most_plies;  // a longer result is a draw
};

// Merge for 64 positions at once, whose other men stand on `taken`. Writes the entries from `first` on, and returns
// the lanes that have no move, which it leaves as draws. It spoils the targets.
Bitboard merge_moves(std::span<MoveRun> moves, Bitboard taken, RunRules rules, Values& values, std::size_t first);

}  // namespace ducktb
