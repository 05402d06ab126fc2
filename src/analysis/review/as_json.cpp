#include <nlohmann/json.hpp>

#include "analysis/review/review.h"
#include "chess/fen.h"
#include "chess/notation.h"

namespace ducktb {
namespace {

using ReviewJson = nlohmann::ordered_json;

ReviewJson text_or_null(std::string_view text) { return text.empty() ? ReviewJson() : ReviewJson(text); }

ReviewJson reviewed_position_json(const Variant& variant, std::size_t ply, const ReviewedPosition& reviewed) {
  const Position& position = reviewed.position;
  const auto turn_json = [&](const std::optional<Turn>& turn) {
    return turn ? ReviewJson{{"uci", to_uci(*turn)}, {"san", to_san(variant, position, *turn)}} : ReviewJson();
  };
  ReviewJson json{{"ply", ply},       {"fen", to_fen(position)}, {"played", turn_json(reviewed.played)},
                  {"value", nullptr}, {"best", nullptr},         {"judgement", nullptr}};
  if (!reviewed.known) return json;
  const auto& [rating, best] = *reviewed.known;
  json["value"] = {{"result", result_name(score_at_hand(rating))},
                   {"plies", rating.dtm ? ReviewJson(rating.dtm->plies()) : ReviewJson()},
                   {"category", name_of(rating.category)}};
  if (best) json["best"] = turn_json(best->turn);
  if (const std::optional<Judgement>& judgement = reviewed.judgement) {
    const Fault fault = judgement->fault;
    json["judgement"] = {{"word", name_of(judgement->grade)},
                         {"fault", text_or_null(fault == Fault::none   ? ""
                                                : fault == Fault::duck ? "duck"
                                                                       : "piece")},
                         {"plies_lost", judgement->plies_lost},
                         {"better", turn_json(judgement->better)},
                         {"text", judgement_in_words(variant, position, *reviewed.known, *judgement)}};
  }
  return json;
}

ReviewJson wanted_json(const std::vector<WantedTable>& wanted) {
  ReviewJson json = ReviewJson::array();
  for (const auto& [material, ply] : wanted) json.push_back({{"material", material.name()}, {"ply", ply}});
  return json;
}

}  // namespace

std::string review_as_json(const GameReview& review) {
  ReviewJson json{{"number", review.number},
                  {"tags", ReviewJson::object()},
                  {"rules", text_or_null(review.variant != nullptr ? name_of(review.variant->rules) : "")},
                  {"result", review.result},
                  {"error", text_or_null(review.error)},
                  {"warning", text_or_null(review.warning)},
                  {"further_tables", wanted_json(review.further_tables)},
                  {"dtz_tables", wanted_json(review.dtz_tables)},
                  {"positions", ReviewJson::array()}};
  for (const auto& [name, value] : review.written.tags) json["tags"][name] = value;
  for (std::size_t ply = 0; ply < review.positions.size(); ++ply)
    json["positions"].push_back(reviewed_position_json(*review.variant, ply, review.positions[ply]));
  return json.dump(-1, ' ', false, ReviewJson::error_handler_t::replace);
}

}  // namespace ducktb
