#include "cli/output/findings.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "chess/fen.h"
#include "chess/notation.h"
#include "cli/output/streams.h"
#include "platform/parallel.h"
#include "probe/best_moves.h"

namespace ducktb {
namespace {

bool has_plies(const Tablebase& tables, Score score) { return !score.is_draw() && tables.metric() != Metric::wdl; }

// A test suite must not fail an engine for an equal move, so `bm` lists them all.
std::string finding_epd(const Tablebase& tables, const Finding& finding) {
  std::string line = to_fen(finding.position);
  line.erase(line.rfind(' ', line.rfind(' ') - 1));
  const std::vector<RatedTurn> turns = rate_moves(tables, finding.position);
  std::string best;
  for (const RatedTurn& rated : turns)
    if (rated.score == turns.front().score) best += ' ' + to_san(tables.variant(), finding.position, rated.turn);
  if (!best.empty()) line += " bm" + best + ';';
  line += fmt::format(" c0 \"{}\";", result_name(finding.score));
  if (has_plies(tables, finding.score)) line += fmt::format(" c1 \"{}\";", finding.score.plies());
  return line + '\n';
}

std::string finding_tsv(const Tablebase& tables, const Finding& finding) {
  const std::optional<RatedTurn> best = best_turn(tables, finding.position);
  return fmt::format("{}\t{}\t{}\t{}\n", to_fen(finding.position), result_name(finding.score),
                     has_plies(tables, finding.score) ? std::to_string(finding.score.plies()) : "",
                     best ? to_uci(best->turn) : "");
}

std::string finding_json(const Tablebase& tables, const Finding& finding) {
  using Json = nlohmann::ordered_json;
  const std::optional<RatedTurn> best = best_turn(tables, finding.position);
  Json json;
  json["fen"] = to_fen(finding.position);
  json["result"] = result_name(finding.score);
  json["plies"] = has_plies(tables, finding.score) ? Json(finding.score.plies()) : Json();
  json["best_move"] = best ? Json(to_uci(best->turn)) : Json();
  return json.dump() + '\n';
}

// A draw has no line, but the move that holds it may be the point.
std::string finding_pgn(const Tablebase& tables, const Finding& finding) {
  std::vector<Turn> line;
  if (!finding.score.is_draw())
    line = best_line(tables, finding.position);
  else if (const std::optional<RatedTurn> best = best_turn(tables, finding.position))
    line.push_back(best->turn);
  return to_pgn(tables.variant(), finding.position, line) + '\n';
}

std::string finding_text(const Tablebase& tables, const Finding& finding, FindingFormat format) {
  if (format == FindingFormat::epd) return finding_epd(tables, finding);
  if (format == FindingFormat::tsv) return finding_tsv(tables, finding);
  if (format == FindingFormat::json) return finding_json(tables, finding);
  if (format == FindingFormat::pgn) return finding_pgn(tables, finding);
  return to_fen(finding.position) + '\n';
}

}  // namespace

void write_findings(const Tablebase& tables, std::span<const Finding> findings, FindingFormat format) {
  constexpr std::size_t findings_a_task = 16;
  std::vector<std::string> texts((findings.size() + findings_a_task - 1) / findings_a_task);
  parallel_for(texts.size(), [&](std::size_t task) {
    const std::span<const Finding> rest = findings.subspan(task * findings_a_task);
    for (const Finding& finding : rest.first(std::min(findings_a_task, rest.size())))
      texts[task] += finding_text(tables, finding, format);
  });
  for (const std::string& text : texts) write_output(text);
  flush_output();
}

}  // namespace ducktb
