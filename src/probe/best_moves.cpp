#include "probe/best_moves.h"

#include <algorithm>

#include "base/error.h"
#include "probe/ranker.h"

namespace ducktb {
namespace {

Ranker ranker_of(const Tablebase& tables) { return Ranker{&tables}.requiring(tables.metric()); }

RatedTurn rated_by(const Tablebase& tables, const Position& position, const RankedMove& move) {
  return {move.turn, heeding_clock(tables.metric(), position, move.score(tables.metric()).value())};
}

// The ranker's score by results is only a bound, but the entry knows if the move takes one ply too many.
RatedTurn rated_with_best_duck(const Tablebase& tables, const Position& position, const RankedMove& move) {
  if (tables.metric() != Metric::wdl) return rated_by(tables, position, move);
  const Entry target = tables.evaluator().entry(play(tables.variant(), position, move.turn.move));
  return {move.turn, tables.evaluator().step_back(move.turn.move, target.given_duck_leaves(position.duck)).reset()};
}

}  // namespace

std::vector<RatedTurn> rate_moves(const Tablebase& tables, const Position& position) {
  std::vector<RatedTurn> turns;
  for (const RankedMove& move : ranker_of(tables).rank(position, Aim::depth).moves)
    turns.push_back(rated_with_best_duck(tables, position, move));
  if (tables.metric() == Metric::wdl)
    std::stable_sort(turns.begin(), turns.end(),
                     [](const RatedTurn& a, const RatedTurn& b) { return a.score > b.score; });
  return turns;
}

std::optional<RatedTurn> best_turn(const Tablebase& tables, const Position& position) {
  if (tables.metric() == Metric::wdl) {
    const std::vector<RatedTurn> turns = rate_moves(tables, position);
    return turns.empty() ? std::nullopt : std::optional(turns.front());
  }
  const std::optional<RankedMove> best = ranker_of(tables).best(position, Aim::depth);
  if (!best) return std::nullopt;
  return rated_by(tables, position, *best);
}

DuckMap rate_duck_squares(const Tablebase& tables, const Position& position, const Move& move) {
  DuckMap scores;
  for (const RankedMove& each : ranker_of(tables).rate_duck_squares(position, move))
    scores[each.turn.duck] = rated_by(tables, position, each).score;
  return scores;
}

std::vector<Turn> best_line(const Tablebase& tables, const Position& position) {
  if (tables.metric() == Metric::wdl)
    throw InputError("results tables hold no depths, and so no line; use --metric dtz");
  std::vector<Turn> line;
  if (value_of(tables, position).is_draw()) return line;
  Position now = position;
  while (const std::optional<RatedTurn> best = best_turn(tables, now)) {
    const Position next = play(tables.variant(), now, best->turn);
    // Wrong tables could otherwise lead round in circles for ever.
    if (best->score.is_draw() || tables.evaluator().step_back(best->turn.move, value_of(tables, next)) != best->score)
      report_contradiction(tables, now);
    line.push_back(best->turn);
    now = next;
  }
  return line;
}

}  // namespace ducktb
