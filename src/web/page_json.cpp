#include "web/page_json.h"

#include <algorithm>
#include <array>

#include "chess/fen.h"
#include "chess/notation.h"
#include "probe/verdict.h"
#include "table/material.h"

namespace ducktb::web {
namespace {

using nlohmann::json;

// What a category comes to in a game, or most likely does.
json outcome_json(Category category) {
  if (category == Category::unknown) return nullptr;
  return category < Category::blessed_loss ? "loss" : category > Category::cursed_win ? "win" : "draw";
}

}  // namespace

std::string text_of(const json& reply) { return reply.dump(-1, ' ', false, json::error_handler_t::replace); }

json value_json(Rules rules, Category category, const std::optional<Score>& dtm) {
  if (!dtm) return nullptr;
  const bool stalemate = ends_in_stalemate(rules, *dtm);
  const json fifty = is_maybe(category)                   ? json("unsure")
                     : category == Category::cursed_win   ? json("cursed")
                     : category == Category::blessed_loss ? json("blessed")
                                                          : json();
  return {{"result", outcome_json(category)},
          {"fifty", fifty},
          {"plies", dtm->plies()},
          {"moves", stalemate ? (dtm->plies() + 1) / 2 : std::max(moves_to_mate(rules, *dtm), 0)},
          {"stalemate", stalemate}};
}

// Notation gives a king's capture a Duck leg, but the game is over before it.
json turn_json(const Variant& variant, const Position& position, Turn turn) {
  if (!play(variant, position, turn.move).has_both_kings()) turn.duck = no_square;
  return {{"uci", to_uci(turn)},
          {"san", to_san(variant, position, turn)},
          {"from", square_name(turn.move.from)},
          {"to", square_name(turn.move.to)},
          {"duck", turn.duck == no_square ? json() : json(square_name(turn.duck))}};
}

json ply_json(const Variant& variant, const Position& position, const Rating& rating) {
  constexpr std::array<const char*, 4> ends{"", "king-captured", "checkmate", "stalemate"};
  return {{"fen", to_fen(position)},
          {"material", Material::of(position).name()},
          {"side", position.to_move == white ? "w" : "b"},
          {"number", position.move_number},
          {"outcome", outcome_json(rating.category)},
          {"value", value_json(variant.rules, rating.category, rating.dtm)},
          {"end", rating.end == GameEnd::none ? json() : json(ends[static_cast<std::size_t>(rating.end)])},
          {"claim", nullptr},
          {"turn", nullptr},
          {"mistake", nullptr}};
}

json ply_json(const Variant& variant, const Position& before, const Turn& turn, const Rating& rating) {
  Position after = play(variant, before, turn);
  if (!after.has_both_kings()) after.duck = before.duck;
  json ply = ply_json(variant, after, rating);
  ply["turn"] = turn_json(variant, before, turn);
  return ply;
}

json mistake_json(const Variant& variant, const Position& position, const Assessment& known,
                  const Judgement& judgement) {
  if (judgement.fault == Fault::none) return nullptr;
  return {{"had", outcome_json(known.rating.category)},
          {"has", outcome_json(judgement.left)},
          {"unsure", judgement.grade == Grade::uncertain},
          {"duck_at_fault", judgement.fault == Fault::duck},
          {"moves", (judgement.plies_lost + 1) / 2},
          {"better", judgement.better ? turn_json(variant, position, *judgement.better) : json()}};
}

}  // namespace ducktb::web
