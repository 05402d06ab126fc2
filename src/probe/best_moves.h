#pragma once

#include <array>
#include <optional>
#include <vector>

#include "probe/value.h"

namespace ducktb {

// The ranker's answers by the depths of one table alone. Like value_of, they heed the clock only under dtz, and throw
// MissingTable. Scores are for the side to move in `position`.

struct RatedTurn {
  Turn turn;  // with its best Duck square
  Score score;
};

// One item for each legal piece move, best first, in a fixed order among equals.
std::vector<RatedTurn> rate_moves(const Tablebase& tables, const Position& position);
// Empty when the game is over.
std::optional<RatedTurn> best_turn(const Tablebase& tables, const Position& position);

// What the turn is worth for each square that the Duck may go to after `move`.
using DuckMap = std::array<std::optional<Score>, 64>;
DuckMap rate_duck_squares(const Tablebase& tables, const Position& position, const Move& move);

// Best play to the end of the game; empty for a draw.
std::vector<Turn> best_line(const Tablebase& tables, const Position& position);

}  // namespace ducktb
