#pragma once

#include <span>
#include <vector>

#include "kernels/runs/move_targets.h"
#include "kernels/runs/run_merge.h"

namespace ducktb {

// Lists the moves of 64 positions at once, with their targets, for the runs of one chunk. Unlike piece_moves() it lists
// each path to a square as a move of its own, which the merge cannot tell from one move that has them all.
class MoveRuns {
 public:
  // `example` is any of the chunk's placements.
  MoveRuns(const Variant& variant, Metric metric, const ChunkSource& source, const Position& example);

  // The last man is the lane man, and his square is ignored. The others stand apart.
  std::span<MoveRun> list(const Position& position);

  // These two are about the last list.
  Bitboard taken() const { return taken_; }
  // The lanes in which the side to move attacks all the other's kings.
  Bitboard checks() const;

 private:
  // One step of the lane man, from all the squares that have it. `delta` and `path` are modulo 64.
  struct LaneStep {
    Bitboard origins = 0;
    int delta = 0;
    Bitboard path = 0;
    Mode mode = Mode::move_or_capture;
  };

  MoveRun& append(Bitboard lanes, Bitboard blockers, bool of_lane_man);
  bool takes_last_king(int victim, Bitboard lanes);
  void add_step(int mover, const Step& step);
  void add_move(IndexedMove move, const Step& step, Bitboard lanes, bool takes_lane_man);
  void add_lane_steps();
  Entry lane_man_taken(const IndexedMove& move);

  const Variant& variant_;
  MoveTargets targets_;
  std::vector<LaneStep> lane_steps_;
  int lane_man_;
  int enemy_kings_ = 0;

  Position& position_ = targets_.position;
  Bitboard taken_ = 0;                              // by all but the lane man
  Bitboard own_ = 0;                                // those of them that are the mover's
  std::array<Bitboard, max_table_men> attacked_{};  // the lanes in which each man can be taken
  std::vector<MoveRun> moves_;
  std::size_t size_ = 0;

  // Where captures of the lane man lead, by the square of the last man but one, while the others stay where they are.
  std::vector<EntryRun> captures_;
  std::array<std::array<std::uint16_t, 64>, max_table_men> capture_of_{};  // by mover and square: its place, plus 1
};

}  // namespace ducktb
