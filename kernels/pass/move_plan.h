#pragma once

#include <array>
#include <vector>

#include "chess/piece.h"
#include "kernels/state/tile_shape.h"

namespace ducktb {

struct alignas(64) BySquare : std::array<Bitboard, 64> {};

// The same distance along one ray, from every square.
struct alignas(64) Hop {
  std::array<Bitboard, 64> must_be_empty;  // all squares where there is no such step
  std::array<Bitboard, 64> blockers;       // the path and the target
  std::array<std::uint8_t, 64> to;
  int delta = 0;
  Bitboard from = 0;  // where there is one
  std::uint64_t ray = 0;
  std::uint64_t group = 0;
  // All bits or none.
  Row passes_none = 0;
  Row passes_one_at_most = 0;
  Row need_not_capture = 0;
};

struct RankHop {
  const Bitboard* must_be_empty;
  std::int32_t delta;
  std::uint32_t hop;
};

struct RayPlan {
  int first_hop = 0;
  int hops = 0;
  int delta = 0;
  std::uint64_t distance = 0;  // delta without its sign
  Bitboard from = 0;           // where its first hop stays on the board
  Mode mode = Mode::move_or_capture;
  std::vector<int> lame_deltas;
  bool ends_group = false;
};

// A piece's steps as sets of targets, for trying all directions from one square. It has one step at most between two
// squares.
struct alignas(64) StepLayer {
  BySquare targets;                   // by origin
  BySquare capture_only;              // by origin
  std::array<BySquare, 64> barred;    // by the square of another man, then origin
  std::array<BySquare, 64> blockers;  // by origin, then target
};

// A piece's moves, arranged for the passes.
struct MovePlan {
  MovePlan(const PieceType& type, Color color);
  MovePlan(const MovePlan&) = delete;  // it points into itself
  MovePlan(MovePlan&&) = default;

  const PieceType* piece;
  std::vector<RayPlan> rays;
  std::vector<Hop> hops;
  std::array<std::vector<RankHop>, 8> hops_by_rank;  // those that some square of the rank has
  std::size_t most_steps = 0;                        // from one square
  // By target, then origin: the squares that any step between them passes, or all if there is none.
  std::vector<BySquare> paths_to;
  std::vector<StepLayer> layers;  // more than one if its rays overlap
};

}  // namespace ducktb
