#include "web/lichess_api.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "chess/notation.h"

namespace ducktb::web {
namespace {

using LichessJson = nlohmann::ordered_json;

LichessJson signed_depth(Score score, int depth) { return score.is_loss() ? -depth : depth; }

// As in Syzygy's tables, only a draw has a dtz of 0. Ours do not keep the length of a win of over 100 plies.
LichessJson dtz_plies(const Rating& rating) {
  if (!rating.dtz || (rating.dtz->is_draw() && rating.category != Category::draw)) return nullptr;
  return signed_depth(*rating.dtz, rating.dtz->is_draw() ? 0 : std::max(rating.dtz->plies(), 1));
}

// No sequence of moves can mate: bare kings, one knight, or bishops that all stand on one colour.
bool insufficient_material(const Variant& variant, const Position& position) {
  if (variant.has_duck() || count(position.kings(white) | position.kings(black)) != 2) return false;
  std::array<bool, 2> bishop_on{};
  for (const Man& man : position.men()) {
    if (man.kind == 'N') return position.size == 3;
    if (man.kind == 'B') bishop_on[is_light(man.square) ? 1 : 0] = true;
    if (man.kind != 'B' && man.kind != 'K') return false;
  }
  return !(bishop_on[0] && bishop_on[1]);
}

void add_depths(LichessJson& json, const Rating& rating) {
  json["dtz"] = dtz_plies(rating);
  json["precise_dtz"] = dtz_plies(rating);
  json["dtm"] = rating.dtm ? signed_depth(*rating.dtm, rating.dtm->plies()) : nullptr;
}

void add_rating(LichessJson& json, const Variant& variant, const Position& position, const Rating& rating,
                Category category) {
  const bool dead = insufficient_material(variant, position);
  json["checkmate"] = rating.end == GameEnd::checkmate;
  json["stalemate"] = rating.end == GameEnd::stalemate;
  json["variant_win"] = rating.end == GameEnd::stalemate && variant.has_duck();
  json["variant_loss"] = rating.end == GameEnd::king_captured;
  json["insufficient_material"] = dead;
  add_depths(json, rating);
  json["dtw"] = nullptr;
  json["dtc"] = rating.dtc ? signed_depth(*rating.dtc, (rating.dtc->plies() + 1) / 2) : nullptr;
  json["category"] = name_of(dead ? Category::draw : category);
}

// An ordered object copies all that it holds whenever it grows.
LichessJson roomy_object() {
  constexpr std::size_t most_fields = 15;
  LichessJson json = LichessJson::object();
  json.get_ref<LichessJson::object_t&>().reserve(most_fields);
  return json;
}

LichessJson turn_names(const Variant& variant, const Position& position, const Turn& turn) {
  LichessJson json = roomy_object();
  json["uci"] = to_uci(turn);
  json["san"] = to_san(variant, position, turn);
  return json;
}

}  // namespace

std::string probe_json(const Ranker& ranker, const Position& position) {
  const Variant& variant = ranker.variant();
  const auto [rating, moves] = ranker.rank(position);
  LichessJson json = roomy_object();
  // With such a clock a draw could have been claimed before the last move, even if that one mated.
  add_rating(json, variant, position, rating,
             position.clock > fifty_move_plies ? after_claim(rating.category) : rating.category);
  LichessJson& items = json["moves"] = LichessJson::array();
  for (const RankedMove& move : moves) {
    LichessJson item = turn_names(variant, position, move.turn);
    item["zeroing"] = resets_count(Metric::dtz, move.turn.move);
    item["conversion"] = resets_count(Metric::dtc, move.turn.move);
    add_rating(item, variant, play(variant, position, move.turn), move.after, opposite(move.category));
    items.push_back(std::move(item));
  }
  return json.dump();
}

std::string mainline_json(const Ranker& ranker, const Position& position) {
  if (position.size > max_table_men) throw MissingTable(fmt::format("no table has more than {} men", max_table_men));
  const Rating rating = ranker.rate(position);
  Game game(ranker.variant(), position);
  const std::vector<RankedMove> line =
      ranker.requiring(rating.dtz ? Metric::dtz : Metric::dtm).play_out(game, rating.dtz ? Aim::zeroing : Aim::mate);
  LichessJson json = roomy_object();
  add_depths(json, rating);
  LichessJson& steps = json["mainline"] = LichessJson::array();
  for (std::size_t ply = 0; ply < line.size(); ++ply) {
    steps.push_back(turn_names(game.variant(), game.positions()[ply], line[ply].turn));
    add_depths(steps.back(), line[ply].after);
  }
  const std::string_view result = game_result(game.variant(), game.position());
  json["winner"] = result == "1-0" ? LichessJson("w") : result == "0-1" ? LichessJson("b") : nullptr;
  return json.dump();
}

}  // namespace ducktb::web
