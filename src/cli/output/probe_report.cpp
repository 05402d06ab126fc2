#include "cli/output/probe_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "chess/fen.h"
#include "chess/notation.h"
#include "probe/best_moves.h"

namespace ducktb {
namespace {

RatedTurn rate_one_move(const Tablebase& tables, const Position& position, const Move& move) {
  const std::vector<RatedTurn> turns = rate_moves(tables, position);
  return *std::ranges::find(turns, move, [](const RatedTurn& rated) { return rated.turn.move; });
}

std::vector<Turn> line_from_move(const Tablebase& tables, const Position& position, const Move& move) {
  const Turn first = rate_one_move(tables, position, move).turn;
  std::vector<Turn> line = best_line(tables, play(tables.variant(), position, first));
  line.insert(line.begin(), first);
  return line;
}

// A row of TSV is for scripts that follow one metric, so its move is the one that takes its plies.
void add_table_row(ProbeReport& report, const Tablebase& tables, const std::optional<Move>& move) {
  const Position& position = report.position;
  const std::optional<RatedTurn> row = move ? rate_one_move(tables, position, *move) : best_turn(tables, position);
  report.score = row ? row->score : value_of(tables, position);
  if (row) report.best = row->turn;
}

void add_ranking(ProbeReport& report, const Ranker& ranker, bool full) {
  const Aim aim = aim_of(report.metric);
  if (full) {
    Ranking ranking = ranker.rank(report.position, aim);
    report.rating = ranking.rating;
    if (!ranking.moves.empty()) report.best = ranking.moves.front().turn;
    report.moves = std::move(ranking.moves);
  } else {
    report.rating = ranker.rate(report.position);
    if (const std::optional<RankedMove> best = ranker.best(report.position, aim)) report.best = best->turn;
  }
  report.score = heeding_clock(report.metric, report.position, report.rating[report.metric].value());
}

// Whether the metric's own line runs into the 50-move rule, counting from the position's clock.
bool line_passes_fifty_moves(const ProbeReport& report, const Tablebase& tables) {
  if (counts_fifty_moves(report.metric) || report.score.is_draw()) return false;
  if (report.metric == Metric::dtm && report.position.clock + report.score.plies() <= fifty_move_plies) return false;
  Game game(report.variant, report.position);
  Ranker{&tables}.requiring(report.metric).play_out(game, Aim::depth);
  return game.claim() != Claim::none;
}

}  // namespace

Score ProbeReport::score_of(const RankedMove& move) const {
  return heeding_clock(metric, position, move.score(metric).value());
}

std::optional<int> ProbeReport::plies_of(Score value) const {
  if (value.is_draw() || metric == Metric::wdl) return std::nullopt;
  return value.plies();
}

ProbeReport make_probe_report(const TablesAtHand& tables, const Position& position, const ProbeRequest& request) {
  ProbeReport report;
  report.variant = tables.variant();
  report.metric = request.metric;
  report.position = position;
  const Tablebase& chosen = tables[request.metric];
  const Ranker ranker = tables.ranker.requiring(request.metric);
  std::optional<Move> move;
  if (!request.move.empty()) move = parse_move(report.variant, position, request.move);
  if (request.format == Format::tsv) {
    add_table_row(report, chosen, move);
  } else {
    add_ranking(report, ranker, request.full);
    if (report.best && (request.full || move))
      report.duck_map = ranker.rate_duck_squares(position, move.value_or(report.best->move));
  }
  // Playing the line out costs as much as a hundred probes, so it is done only for a running clock, unless the report
  // has a place for what it finds.
  const bool late = position.clock > 0 && position.clock + report.score.plies() > fifty_move_plies;
  if (late || request.line || (request.full && request.format == Format::json))
    report.passes_fifty_moves = line_passes_fifty_moves(report, chosen);
  // JSON alone has room for both the move's map and the best line.
  const bool follows_move = move && request.format != Format::json;
  if (request.line) report.line = follows_move ? line_from_move(chosen, position, *move) : best_line(chosen, position);
  return report;
}

std::string probe_tsv(const ProbeReport& report) {
  const std::optional<int> plies = report.plies_of(report.score);
  std::string row = fmt::format("{}\t{}\t{}\t{}", to_fen(report.position), result_name(report.score),
                                plies ? std::to_string(*plies) : "", report.best ? to_uci(*report.best) : "");
  if (report.line) {
    row += '\t';
    for (const Turn& turn : *report.line) row += (row.back() == '\t' ? "" : " ") + to_uci(turn);
  }
  return row + '\n';
}

}  // namespace ducktb
