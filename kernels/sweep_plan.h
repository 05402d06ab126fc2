#pragma once

#include <array>
#include <vector>

#include "chess/piece.h"

namespace ducktb {

// The same distance along one ray, from every square.
struct alignas(64) Hop {
  std::array<Bitboard, 64> must_be_empty;  // all squares where there is no such step
  std::array<Bitboard, 64> blockers;       // the path and the target
  int delta = 0;
  Bitboard from = 0;  // where there is one
};

struct RaySweep {
  int first_hop = 0;
  int hops = 0;
  int delta = 0;
  Bitboard from = 0;  // where its first hop stays on the board
  Mode mode = Mode::move_or_capture;
  std::vector<int> lame_deltas;
  bool ends_group = false;
};

// A piece's moves, arranged for trying one direction on many squares at once.
struct SweepPlan {
  SweepPlan(const PieceType& type, Color color);

  const PieceType* piece;
  std::vector<RaySweep> rays;
  std::vector<Hop> hops;
};

}  // namespace ducktb
