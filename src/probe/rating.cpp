#include "probe/rating.h"

#include <array>
#include <cstddef>

#include "kernels/merge.h"

namespace ducktb {
namespace {

constexpr std::array rating_scores{&Rating::dtm, &Rating::dtc, &Rating::dtz, &Rating::wdl};

Category category_for(Score score, Category if_win) {
  return score.is_win() ? if_win : score.is_loss() ? opposite(if_win) : Category::draw;
}

}  // namespace

std::string_view name_of(Category category) {
  constexpr std::array<std::string_view, 8> names{"loss",       "maybe-loss", "blessed-loss", "draw",
                                                  "cursed-win", "maybe-win",  "unknown",      "win"};
  return names[static_cast<std::size_t>(category)];
}

Category opposite(Category category) {
  using enum Category;
  constexpr std::array opposites{win, maybe_win, cursed_win, draw, blessed_loss, maybe_loss, unknown, loss};
  return opposites[static_cast<std::size_t>(category)];
}

Category after_claim(Category category) {
  using enum Category;
  return category == draw || category == unknown ? category : category > draw ? cursed_win : blessed_loss;
}

std::optional<Score>& Rating::operator[](Metric metric) {
  return this->*rating_scores[static_cast<std::size_t>(metric)];
}

const std::optional<Score>& Rating::operator[](Metric metric) const {
  return this->*rating_scores[static_cast<std::size_t>(metric)];
}

bool Rating::ends_in_time(int clock) const {
  return dtm && !dtm->is_draw() && (end != GameEnd::none || clock + dtm->plies() <= fifty_move_plies);
}

Category Rating::category_at(int clock) const {
  const std::optional<Score>& limited = dtz ? dtz : wdl;
  const std::optional<Score>& unlimited = dtm ? dtm : dtc ? dtc : limited;
  if (!unlimited) return Category::unknown;
  if (ends_in_time(clock)) return category_for(*unlimited, Category::win);
  if (clock >= fifty_move_plies || (limited && limited->is_draw()))
    return category_for(*unlimited, Category::cursed_win);
  if (limited && clock + limited->plies() <= fifty_move_plies) return category_for(*unlimited, Category::win);
  return category_for(*unlimited, dtz ? Category::cursed_win : Category::maybe_win);
}

std::optional<Score> RankedMove::score(Metric metric) const {
  const bool resets = resets_count(metric, turn.move);
  // After a move that resets the count, the result is all that dtz needs.
  const std::optional<Score>& reply = metric == Metric::dtz && resets && !after.dtz ? after.wdl : after[metric];
  if (!reply) return std::nullopt;
  return (resets ? reply->reset() : *reply).step_back();
}

}  // namespace ducktb
