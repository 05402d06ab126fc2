#include "web/page_api.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "chess/fen.h"
#include "chess/fen_fields.h"
#include "chess/notation.h"
#include "web/natural_play.h"
#include "web/page_json.h"

namespace ducktb::web {
namespace {

using nlohmann::json;

// The page counts moves to mate, so other metrics will not do alone.
Ranker depth_ranker(const Ranker& ranker, const Position& position) {
  if (position.has_both_kings()) Material::of(position).check(ranker.variant());
  return ranker.requiring(Metric::dtm);
}

json worth_json(Rules rules, const RankedMove& move) {
  return value_json(rules, move.category, move.score(Metric::dtm));
}

json claim_json(Claim claim) {
  return claim == Claim::none ? json() : json(claim == Claim::fifty_moves ? "fifty" : "repetition");
}

json choice_json(const Variant& variant, const Position& position, const NaturalMove& choice) {
  const Move& move = choice.ranked.turn.move;
  json item = turn_json(variant, position, choice.ranked.turn);
  item["piece_uci"] = to_uci({move});
  item["piece_san"] = to_san(variant, position, {move});
  item["promotion"] = move.promotion == 0 ? json() : json(std::string(1, move.promotion));
  item["takes_king"] = choice.ranked.after.end == GameEnd::king_captured;
  item["halfway"] = to_fen(play(variant, position, Turn{move, position.duck}));
  item["duck_anywhere"] = choice.duck_anywhere;
  item["value"] = worth_json(variant.rules, choice.ranked);
  return item;
}

}  // namespace

Game replay(const Variant& variant, const Position& start, std::string_view moves) {
  Game game(variant, start);
  for (const std::string_view word : words_of(moves, " _\t\r\n")) game.play(word);
  return game;
}

std::string game_json(const Ranker& ranker, const Game& game) {
  const Variant& variant = game.variant();
  const Position& start = game.positions().front();
  Game so_far(variant, start);
  json plies = json::array({ply_json(variant, start, ranker.rate(start))});
  plies.back()["claim"] = claim_json(so_far.claim());
  for (const Turn& turn : game.turns()) {
    const Position before = so_far.position();
    so_far.play(turn);
    json& ply = plies.emplace_back(ply_json(variant, before, turn, ranker.rate(so_far.position())));
    ply["claim"] = claim_json(so_far.claim());
    if (const std::optional<Assessment> known = assess(ranker, before))
      ply["mistake"] = mistake_json(variant, before, *known, judge(ranker, before, *known, turn));
  }
  return text_of({{"plies", plies}, {"pgn", to_pgn(variant, start, game.turns())}});
}

std::string position_json(const Ranker& any_metric, const Game& game) {
  const Variant& variant = game.variant();
  const Position& position = game.position();
  const Ranker ranker = depth_ranker(any_metric, position);
  json moves = json::array();
  for (const NaturalMove& choice : natural_moves(ranker, position, ranker.aim_in(game)))
    moves.push_back(choice_json(variant, position, choice));
  Game played_out = game;
  json line = json::array();
  for (const RankedMove& step : ranker.play_out(played_out)) line.push_back(to_uci(step.turn));
  const Rating rating = ranker.rate(position);
  const bool decided = rating.category == Category::win || rating.category == Category::loss;
  const bool delayed = decided && rating.dtm && !rating.ends_in_time(position.clock) &&
                       static_cast<int>(line.size()) != rating.dtm->plies();
  return text_of({{"moves", moves}, {"line", line}, {"line_delayed", delayed}});
}

std::string duck_map_json(const Ranker& ranker, const Position& position, std::string_view move) {
  const Variant& variant = ranker.variant();
  if (!variant.has_duck()) throw InputError("there is no Duck under orthodox rules");
  const std::vector<RankedMove> turns =
      depth_ranker(ranker, position).rate_duck_squares(position, parse_move(variant, position, move));
  const auto better = [](const RankedMove& a, const RankedMove& b) { return ranks_before(a, b); };
  const std::set<RankedMove, decltype(better)> levels(turns.begin(), turns.end());
  json squares = json::array();
  for (const RankedMove& rated : turns)
    squares.push_back({{"square", square_name(rated.turn.duck)},
                       {"uci", to_uci(rated.turn)},
                       {"value", worth_json(variant.rules, rated)},
                       {"rank", std::distance(levels.begin(), levels.find(rated)) + 1}});
  return text_of({{"squares", squares}});
}

}  // namespace ducktb::web
