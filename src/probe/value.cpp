#include "probe/value.h"

#include <algorithm>

#include "base/error.h"

namespace ducktb {
namespace {

Score with_plies(Score result, int plies) { return Score::of(result.is_win() ? 1 : result.is_loss() ? -1 : 0, plies); }

int longest_dtz(const Tablebase& results, const Position& men) {
  int longest = 0;
  for (const SideStatistics& side : results.table(Material::of(men)).info().statistics)
    longest = std::max({longest, side.longest_win, side.longest_loss});
  return longest == 0 ? fifty_move_plies : longest;
}

}  // namespace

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
  if (men.passed != no_square && men.has_both_kings()) tables.stored_entry(men);
  entry_ = tables.evaluator().entry(men);
  if (tables.metric() != Metric::wdl || !men.has_both_kings() || entry_.score.is_illegal()) return;
  longest_ = longest_dtz(tables, men);
  // With an en passant right the entry is not stored, but comes from those a ply later.
  const int plies = longest_ + (men.passed == no_square ? 0 : 1);
  entry_ = Entry::of(with_plies(entry_.score, plies), with_plies(entry_.second, plies), entry_.square);
}

Score DuckValues::at(Square duck) {
  if (!tables_.variant().has_duck() || !men_.has_both_kings() || (entry_.has_exception() && duck == entry_.square))
    return entry_.score;
  if (tables_.metric() == Metric::wdl && entry_.second.is_win()) return entry_.second;
  if (!merge_) merge_ = tables_.evaluator().merge(men_);
  if (tables_.metric() != Metric::wdl) return merge_->at(duck);
  return std::max(with_plies(merge_->at(duck), longest_ + 1), entry_.second);
}

}  // namespace ducktb
