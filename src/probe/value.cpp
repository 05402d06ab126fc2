#include "probe/value.h"

#include <algorithm>

#include "base/error.h"
#include "probe/material_key.h"

namespace ducktb {
namespace {

// The entries of one placement's successors.
class SuccessorEntries final : public EntrySource {
 public:
  SuccessorEntries(const Tablebase& tables, const Position& men) : tables_(tables), men_(men) {}

  Evaluator evaluator() const { return {tables_.variant(), tables_.metric(), *this}; }
  Entry stored_entry(const Position& position) const override {
    const bool may_stand_in = tables_.results() != nullptr && key_of(position) != key_of(men_);
    return (may_stand_in ? after_conversion(tables_, position) : tables_).stored_entry(position);
  }

 private:
  const Tablebase& tables_;
  const Position& men_;
};

}  // namespace

const Tablebase& after_conversion(const Tablebase& tables, const Position& position) {
  const Tablebase* results = tables.results();
  if (results == nullptr) return tables;
  const Material material = Material::of(position);
  return !tables.has(material) && results->has(material) ? *results : tables;
}

Score heeding_clock(Metric metric, const Position& position, Score score) {
  if (metric == Metric::wdl) return score.reset();
  return metric == Metric::dtz ? score.within(std::max(fifty_move_plies - position.clock, 0)) : score;
}

Score value_of(const Tablebase& tables, const Position& position) {
  if (position.castling != 0 && position.has_both_kings()) throw InputError("tables hold no castling rights");
  return heeding_clock(tables.metric(), position, DuckValues(tables, position).at(position.duck));
}

DuckValues::DuckValues(const Tablebase& tables, const Position& men) : tables_(tables), men_(men) {
  // If several tables are missing, the error should name the one whose build brings them all.
  if (men.has_both_kings()) entry_ = tables.stored_entry(men);
  if (!men.has_both_kings() || men.passed != no_square) entry_ = SuccessorEntries(tables, men).evaluator().entry(men);
}

Score DuckValues::at(Square duck) {
  if (!tables_.variant().has_duck() || !men_.has_both_kings() || (entry_.has_exception() && duck == entry_.square))
    return entry_.score;
  if (tables_.metric() == Metric::wdl && entry_.second.is_win()) return entry_.second;
  if (!merge_) merge_ = SuccessorEntries(tables_, men_).evaluator().merge(men_);
  return merge_->at(duck);
}

}  // namespace ducktb
