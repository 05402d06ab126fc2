#pragma once

#include <string>

#include "probe/rating.h"

namespace ducktb {

// A depth-to-mate score in moves, as players count. Under Duck rules the king's capture is not one of them.
constexpr int moves_to_mate(Rules rules, Score dtm) { return (dtm.plies() + (rules == Rules::duck ? -1 : 1)) / 2; }

// Under Duck rules a win in an even number of plies ends with the winner stalemated.
constexpr bool ends_in_stalemate(Rules rules, Score dtm) {
  return rules == Rules::duck && !dtm.is_draw() && dtm.is_win() == (dtm.plies() % 2 == 0);
}

// A sentence such as "White wins in 15 plies (mate in 7)", which heeds the 50-move rule. It gives the depth by
// `metric`.
std::string verdict_in_words(const Variant& variant, const Position& position, const Rating& rating,
                             Metric metric = Metric::dtm);

}  // namespace ducktb
