#include "probe/value.h"

#include <algorithm>

#include "base/error.h"

namespace ducktb {

Score heeding_clock(Metric metric, const Position& position, Score score) {
  if (metric == Metric::wdl) return score.reset();
  return metric == Metric::dtz ? score.within(std::max(fifty_move_plies - position.clock, 0)) : score;
}

Score value_of(const Tablebase& tables, const Position& position) {
  if (position.castling != 0 && position.has_both_kings()) throw InputError("tables hold no castling rights");
  return heeding_clock(tables.metric(), position, DuckValues(tables, position).at(position.duck));
}

DuckValues::DuckValues(const Tablebase& tables, const Position& men) : tables_(tables), successors_(tables), men_(men) {
  // If several tables are missing, the error should name the one whose build brings them all.
  if (men.has_both_kings()) entry_ = tables.stored_entry(men);
  if (!men.has_both_kings() || men.passed != no_square) entry_ = evaluator().entry(men);
}

Evaluator DuckValues::evaluator() const {
  return tables_.metric() == Metric::dtz ? Evaluator(tables_.variant(), Metric::dtz, successors_) : tables_.evaluator();
}

Score DuckValues::at(Square duck) {
  if (!tables_.variant().has_duck() || !men_.has_both_kings() || (entry_.has_exception() && duck == entry_.square))
    return entry_.score;
  if (tables_.metric() == Metric::wdl && entry_.second.is_win()) return entry_.second;
  if (!merge_) merge_ = evaluator().merge(men_);
  return merge_->at(duck);
}

}  // namespace ducktb
