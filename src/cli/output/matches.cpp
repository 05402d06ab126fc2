#include "cli/output/matches.h"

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
std::string match_epd(const Tablebase& tables, const Match& match) {
  std::string line = to_fen(match.position);
  line.erase(line.rfind(' ', line.rfind(' ') - 1));
  const std::vector<RatedTurn> turns = rate_moves(tables, match.position);
  std::string best;
  for (const RatedTurn& rated : turns)
    if (rated.score == turns.front().score) best += ' ' + to_san(tables.variant(), match.position, rated.turn);
  if (!best.empty()) line += " bm" + best + ';';
  line += fmt::format(" c0 \"{}\";", result_name(match.score));
  if (has_plies(tables, match.score)) line += fmt::format(" c1 \"{}\";", match.score.plies());
  return line + '\n';
}

std::string match_tsv(const Tablebase& tables, const Match& match) {
  const std::optional<RatedTurn> best = best_turn(tables, match.position);
  return fmt::format("{}\t{}\t{}\t{}\n", to_fen(match.position), result_name(match.score),
                     has_plies(tables, match.score) ? std::to_string(match.score.plies()) : "",
                     best ? to_uci(best->turn) : "");
}

std::string match_json(const Tablebase& tables, const Match& match) {
  using Json = nlohmann::ordered_json;
  const std::optional<RatedTurn> best = best_turn(tables, match.position);
  return json_text(Json{{"fen", to_fen(match.position)},
                        {"result", result_name(match.score)},
                        {"plies", has_plies(tables, match.score) ? Json(match.score.plies()) : Json()},
                        {"best_move", best ? Json(to_uci(best->turn)) : Json()}});
}

// A draw has no line, but the move that holds it may be the point.
std::string match_pgn(const Tablebase& tables, const Match& match) {
  std::vector<Turn> line;
  if (!match.score.is_draw())
    line = best_line(tables, match.position);
  else if (const std::optional<RatedTurn> best = best_turn(tables, match.position))
    line.push_back(best->turn);
  return to_pgn(tables.variant(), match.position, line) + '\n';
}

std::string match_text(const Tablebase& tables, const Match& match, MatchFormat format) {
  if (format == MatchFormat::epd) return match_epd(tables, match);
  if (format == MatchFormat::tsv) return match_tsv(tables, match);
  if (format == MatchFormat::json) return match_json(tables, match);
  if (format == MatchFormat::pgn) return match_pgn(tables, match);
  return to_fen(match.position) + '\n';
}

}  // namespace

void write_matches(const Tablebase& tables, std::span<const Match> matches, MatchFormat format) {
  constexpr std::size_t matches_a_task = 16;
  std::vector<std::string> texts((matches.size() + matches_a_task - 1) / matches_a_task);
  parallel_for(texts.size(), [&](std::size_t task) {
    const std::span<const Match> rest = matches.subspan(task * matches_a_task);
    for (const Match& match : rest.first(std::min(matches_a_task, rest.size())))
      texts[task] += match_text(tables, match, format);
  });
  for (const std::string& text : texts) write_output(text);
  flush_output();
}

}  // namespace ducktb
