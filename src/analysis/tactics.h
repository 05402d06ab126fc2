#pragma once

#include <optional>

#include "kernels/merge.h"
#include "table/statistics.h"

namespace ducktb {

// A tactic is quick if it takes at most this many moves of the side that plays it.
constexpr int quick_tactic_moves = 3;

// Whether `attacker` can force, within `moves` of its own moves, a capture, a promotion or the end of the game,
// and then have `goal` or better. Only the goal's result counts, not its plies. The tables are asked about nothing
// but the positions after a capture or promotion.
class TacticSearch {
 public:
  TacticSearch(const Variant& variant, const Evaluator& evaluator, Color attacker, Score goal)
      : variant_(variant), evaluator_(evaluator), attacker_(attacker), goal_(goal.reset()) {}

  // The Duck squares on which the side to move does not get its way: the attacker fails to force it, or the defender
  // to prevent it. Under orthodox rules that is all squares or none.
  Bitboard failures(const Position& position, int moves) const;

  // As an entry has it: the side that is not to move has yet to put the Duck down.
  bool succeeds(const Position& position, int moves) const;

 private:
  const Variant& variant_;
  const Evaluator& evaluator_;
  Color attacker_;
  Score goal_;
};

// The side that wins fewer of all positions.
std::optional<Color> underdog_of(const Statistics& statistics);

// Whether no quick tactic decides a legal position that is worth `score`. A win is decided by the winner's tactic, and
// a draw by the underdog's: the other side can nearly always give a piece away, which shows nothing.
bool is_quiet(const Variant& variant, const Evaluator& evaluator, const Position& position, Score score,
              std::optional<Color> underdog);

}  // namespace ducktb
