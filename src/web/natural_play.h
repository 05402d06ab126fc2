#pragma once

#include <vector>

#include "probe/ranker.h"

namespace ducktb::web {

struct NaturalMove {
  RankedMove ranked;
  bool duck_anywhere = false;  // every square for the Duck is as good
};

// The same piece move, with the most natural of the Duck squares that are as good as its own.
NaturalMove with_natural_duck(const Ranker& ranker, const Position& position, const RankedMove& best, Aim aim);

// The ranker's moves, with its ties broken as a player would: the Duck goes into the opponent's way, and of the moves
// that draw, those come first that take a man, leave none hanging, and keep the most room.
std::vector<NaturalMove> natural_moves(const Ranker& ranker, const Position& position, Aim aim);

}  // namespace ducktb::web
