#include <nlohmann/json.hpp>

#include "chess/fen.h"
#include "chess/notation.h"
#include "cli/output/probe_report.h"
#include "probe/verdict.h"

namespace ducktb {
namespace {

using ProbeJson = nlohmann::ordered_json;

ProbeJson with_score(ProbeJson object, Score score) {
  object["result"] = result_name(score);
  object["plies"] = score.is_draw() ? ProbeJson() : ProbeJson(score.plies());
  return object;
}

ProbeJson rated_turn_json(const Variant& variant, const Position& position, const RatedTurn& rated) {
  ProbeJson turn{{"uci", to_uci(rated.turn)}, {"san", to_san(variant, position, rated.turn)}};
  if (variant.has_duck()) turn["duck"] = square_name(rated.turn.duck);
  return with_score(turn, rated.score);
}

ProbeJson duck_map_json(const ProbeReport& report) {
  ProbeJson squares = ProbeJson::object();
  for (Square square = 0; square < 64; ++square)
    if (report.duck_map[square]) squares[square_name(square)] = with_score({}, *report.duck_map[square]);
  return {{"move", to_uci({*report.mapped_move})}, {"squares", squares}};
}

std::string json_line(const ProbeJson& object) {
  return object.dump(-1, ' ', false, ProbeJson::error_handler_t::replace) + '\n';
}

}  // namespace

std::string probe_json(const Tablebase& tables, const ProbeReport& report) {
  const Variant& variant = tables.variant();
  const Position& position = report.position;
  ProbeJson json = with_score({{"fen", to_fen(position)}}, report.score);
  json["best_move"] = report.best ? ProbeJson(to_uci(report.best->turn)) : ProbeJson();
  json["rules"] = name_of(variant.rules);
  json["metric"] = name_of(tables.metric());
  json["verdict"] = verdict_in_words(tables, position, report.score);
  if (report.passes_fifty_moves) json["passes_fifty_moves"] = true;
  if (report.moves) {
    json["moves"] = ProbeJson::array();
    for (const RatedTurn& rated : *report.moves) json["moves"].push_back(rated_turn_json(variant, position, rated));
  }
  if (report.mapped_move) json["duck_map"] = duck_map_json(report);
  if (report.line) {
    json["line"] = ProbeJson::array();
    for (const Turn& turn : *report.line) json["line"].push_back(to_uci(turn));
    json["pgn"] = to_pgn(variant, position, *report.line);
  }
  return json_line(json);
}

std::string probe_error_json(std::string_view input, std::uint64_t line_number, std::string_view reason) {
  return json_line({{"input", input}, {"result", "error"}, {"error", reason}, {"line_number", line_number}});
}

}  // namespace ducktb
