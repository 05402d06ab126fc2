#include "probe/verdict.h"

#include <fmt/format.h>

#include "chess/game.h"

namespace ducktb {
namespace {

// " in 15 plies (mate in 7)"
std::string depth_in_words(Rules rules, const Rating& rating, Metric metric) {
  const Score score = rating[metric].value_or(Score::draw());
  if (score.is_draw() || metric == Metric::wdl) return "";
  const std::string plies = fmt::format("{} {}", score.plies(), score.plies() == 1 ? "ply" : "plies");
  if (metric != Metric::dtm) {
    return fmt::format(", with {} to the game's end or the next {}", plies,
                       metric == Metric::dtc ? "capture or promotion" : "capture or pawn move");
  }
  if (rules == Rules::duck && score.plies() <= 2) return " in " + plies;
  return fmt::format(" in {} ({} in {})", plies, score.is_win() ? "mate" : "mated", moves_to_mate(rules, score));
}

}  // namespace

std::string verdict_in_words(const Variant& variant, const Position& position, const Rating& rating, Metric metric) {
  if (rating.end != GameEnd::none) {
    const GameResult result = result_on_board(variant, position).value();
    return fmt::format("The game is over: {} ({})", result.reason, result.score);
  }
  if (rating.category == Category::unknown) return "No table knows this position";
  if (rating.category == Category::draw)
    return counts_fifty_moves(metric) ? "Draw (with the 50-move rule in force)" : "Draw";

  const std::string_view mover = name_of(position.to_move);
  const std::string_view verb = rating.category > Category::draw ? "win" : "lose";
  const std::string depth = depth_in_words(variant.rules, rating, metric);
  if (is_maybe(rating.category)) {
    return fmt::format(
        "{} may {}, but that is not certain without a dtz table: but for the 50-move rule, {} would {}{}", mover, verb,
        mover, verb, depth);
  }
  if (rating.category == after_claim(rating.category))
    return fmt::format("Draw by the 50-move rule: but for it, {} would {}{}", mover, verb, depth);
  const bool may_take_longer = metric == Metric::dtm && rating.dtm && !rating.ends_in_time(position.clock);
  return fmt::format("{} {}s{}{}", mover, verb, depth,
                     may_take_longer ? ", though the 50-move rule may force a slower way" : "");
}

}  // namespace ducktb
