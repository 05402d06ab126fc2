#include "probe/verdict.h"

#include <fmt/format.h>

#include "base/text.h"
#include "probe/best_moves.h"

namespace ducktb {
namespace {

std::string ending_in_words(const Variant& variant, const Position& position, GameEnd end) {
  const std::string_view mover = name_of(position.to_move);
  const std::string_view other = name_of(~position.to_move);
  if (end == GameEnd::king_captured) return fmt::format("{} has won by taking the king", other);
  if (end == GameEnd::checkmate) return fmt::format("{} has won: {} is checkmated", other, mover);
  return variant.has_duck() ? fmt::format("{} has no move, and so wins", mover)
                            : fmt::format("Draw: {} is stalemated", mover);
}

std::string mate_in_words(Rules rules, Score score) {
  if (rules == Rules::duck && score.plies() <= 2) return "";
  return fmt::format(" ({} in {})", score.is_win() ? "mate" : "mated", moves_to_mate(rules, score));
}

}  // namespace

std::string verdict_in_words(const Tablebase& tables, const Position& position, Score score) {
  const Variant& variant = tables.variant();
  const Metric metric = tables.metric();
  if (const GameEnd end = game_end(variant, position); end != GameEnd::none)
    return ending_in_words(variant, position, end);
  if (score.is_draw()) return metric == Metric::dtz ? "Draw (with the 50-move rule in force)" : "Draw";
  const std::string who = fmt::format("{} {}", name_of(position.to_move), score.is_win() ? "wins" : "loses");
  const std::string plies = fmt::format("{} {}", score.plies(), score.plies() == 1 ? "ply" : "plies");
  if (metric == Metric::dtm) return fmt::format("{} in {}{}", who, plies, mate_in_words(variant.rules, score));
  return fmt::format("{}, with {} to the game's end or the next {}", who, plies,
                     metric == Metric::dtc ? "capture or promotion" : "capture or pawn move");
}

bool passes_fifty_moves(const Tablebase& tables, const Position& position, Score score) {
  if (tables.metric() == Metric::dtz || score.is_draw()) return false;
  Position now = position;
  while (const std::optional<RatedTurn> best = best_turn(tables, now)) {
    if (now.clock >= fifty_move_plies) return true;
    if (tables.metric() == Metric::dtm && now.clock + best->score.plies() <= fifty_move_plies) return false;
    now = play(tables.variant(), now, best->turn);
  }
  return false;
}

}  // namespace ducktb
