#pragma once

#include <string>

#include "probe/tablebase.h"

namespace ducktb {

// A depth-to-mate score in moves, as players count. Under Duck rules the king's capture is not one of them.
constexpr int moves_to_mate(Rules rules, Score score) { return (score.plies() + (rules == Rules::duck ? -1 : 1)) / 2; }

// A sentence such as "White wins in 15 plies (mate in 7)". The score is for the side to move.
std::string verdict_in_words(const Tablebase& tables, const Position& position, Score score);

// Whether best play by these tables runs into the 50-move rule before the game ends, counting from the
// position's clock. `score` is the position's value. Never so under dtz, whose values heed the rule.
bool passes_fifty_moves(const Tablebase& tables, const Position& position, Score score);

}  // namespace ducktb
