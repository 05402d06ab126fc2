#pragma once

#include <optional>

#include "probe/tablebase.h"

namespace ducktb {

// One table's value for the side to move. It heeds the position's Duck, and under dtz its clock.
// Throws InputError for a position with castling rights.
Score value_of(const Tablebase& tables, const Position& position);

// What a table says of a score once the position's clock is counted: under dtz it may come too late.
Score heeding_clock(Metric metric, const Position& position, Score score);

// One table's values of a placement of the men, for each square of the Duck and whatever the clock.
class DuckValues {
 public:
  // Both must outlive this object.
  DuckValues(const Tablebase& tables, const Position& men);

  // The worst for the side to move, of the squares other than `duck`.
  Score given_duck_leaves(Square duck) const { return entry_.given_duck_leaves(duck); }
  // The square that is worse than all others, or no_square.
  Square worst_square() const { return entry_.square; }
  // An entry knows two squares alone, so the first call for another probes every move.
  Score at(Square duck);

 private:
  Evaluator evaluator() const;

  const Tablebase& tables_;
  Successors successors_;
  const Position& men_;
  Entry entry_;
  std::optional<Merge> merge_;
};

}  // namespace ducktb
