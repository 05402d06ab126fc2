#include "cli/output/probe_report.h"

#include <fmt/format.h>

#include "chess/fen.h"
#include "chess/notation.h"
#include "probe/verdict.h"

namespace ducktb {

ProbeReport make_probe_report(const Tablebase& tables, const Position& position, const ProbeRequest& request) {
  ProbeReport report;
  report.position = position;
  if (!request.move.empty()) report.mapped_move = parse_move(tables.variant(), position, request.move);
  report.best = best_turn(tables, position);
  report.score = report.best ? report.best->score : value_of(tables, position);
  // Playing the line out costs as much as a hundred probes, so a brief report does it only for a running clock.
  if (request.full || request.line || (position.clock > 0 && position.clock + report.score.plies() > fifty_move_plies))
    report.passes_fifty_moves = passes_fifty_moves(tables, position, report.score);
  if (request.line) report.line = best_line(tables, position);
  if (request.full) report.moves = rate_moves(tables, position);
  if (!report.mapped_move && report.best) report.mapped_move = report.best->turn.move;
  if (!request.full || !tables.variant().has_duck()) report.mapped_move.reset();
  if (report.mapped_move) report.duck_map = rate_duck_squares(tables, position, *report.mapped_move);
  return report;
}

std::string probe_tsv(const ProbeReport& report) {
  std::string row = fmt::format("{}\t{}\t{}\t{}", to_fen(report.position), result_name(report.score),
                                report.score.is_draw() ? "" : std::to_string(report.score.plies()),
                                report.best ? to_uci(report.best->turn) : "");
  if (report.line) {
    row += '\t';
    for (const Turn& turn : *report.line) row += (row.back() == '\t' ? "" : " ") + to_uci(turn);
  }
  return row + '\n';
}

}  // namespace ducktb
