#include <nlohmann/json.hpp>

#include "chess/fen.h"
#include "chess/notation.h"
#include "cli/output/probe_report.h"
#include "cli/output/streams.h"
#include "probe/verdict.h"

namespace ducktb {
namespace {

using ProbeJson = nlohmann::ordered_json;

ProbeJson with_score(ProbeJson object, const ProbeReport& report, Score score, Category category) {
  const std::optional<int> plies = report.plies_of(score);
  object["result"] = result_name(score);
  object["plies"] = plies ? ProbeJson(*plies) : ProbeJson();
  object["category"] = name_of(category);
  return object;
}

ProbeJson ranked_move_json(const ProbeReport& report, const RankedMove& move) {
  ProbeJson turn{{"uci", to_uci(move.turn)}, {"san", to_san(report.variant, report.position, move.turn)}};
  if (report.variant.has_duck()) turn["duck"] = square_name(move.turn.duck);
  return with_score(turn, report, report.score_of(move), move.category);
}

ProbeJson duck_map_json(const ProbeReport& report) {
  ProbeJson squares = ProbeJson::object();
  for (const RankedMove& move : report.duck_map)
    squares[square_name(move.turn.duck)] = with_score({}, report, report.score_of(move), move.category);
  return {{"move", to_uci({report.duck_map.front().turn.move})}, {"squares", squares}};
}

}  // namespace

std::string probe_json(const ProbeReport& report) {
  const Variant& variant = report.variant;
  const Position& position = report.position;
  ProbeJson json = with_score({{"fen", to_fen(position)}}, report, report.score, report.rating.category);
  json["best_move"] = report.best ? ProbeJson(to_uci(*report.best)) : ProbeJson();
  json["rules"] = name_of(variant.rules);
  json["metric"] = name_of(report.metric);
  json["verdict"] = verdict_in_words(variant, position, report.rating, report.metric);
  if (report.passes_fifty_moves) json["passes_fifty_moves"] = true;
  if (report.moves) {
    json["moves"] = ProbeJson::array();
    for (const RankedMove& move : *report.moves) json["moves"].push_back(ranked_move_json(report, move));
  }
  if (!report.duck_map.empty()) json["duck_map"] = duck_map_json(report);
  if (report.line) {
    json["line"] = ProbeJson::array();
    for (const Turn& turn : *report.line) json["line"].push_back(to_uci(turn));
    json["pgn"] = to_pgn(variant, position, *report.line);
  }
  return json_text(json);
}

std::string probe_error_json(std::string_view input, std::uint64_t line_number, std::string_view reason) {
  return json_text(ProbeJson{{"input", input}, {"result", "error"}, {"error", reason}, {"line_number", line_number}});
}

}  // namespace ducktb
