#include "probe/best_moves.h"

#include <fmt/format.h>

#include <algorithm>

#include "chess/fen.h"

namespace ducktb {
namespace {

// If several tables are missing, the error should name the one whose build brings them all.
void require_own_table(const Tablebase& tables, const Position& position) {
  if (position.has_both_kings()) tables.stored_entry(position);
}

// A dtz table counts from a fresh clock. The plies that are already gone shorten what is left of the fifty moves.
Score heeding_clock(const Tablebase& tables, const Position& position, Score score) {
  return tables.metric() == Metric::dtz ? score.within(std::max(fifty_move_plies - position.clock, 0)) : score;
}

struct Candidate {
  Move move;
  Entry target;
  Score reply;  // the opponent's value, once the Duck has gone to its best square
  Score score;  // the mover's, whatever the clock
};

// All winning conversions are wins in 1 under dtc and dtz, so the opponent's own distance breaks ties: that ends
// the game when it can be ended. Ignoring the clock puts a win that comes too late before a plain draw.
bool ranks_before(const Candidate& a, const Candidate& b) {
  return a.score != b.score ? a.score > b.score : a.reply < b.reply;
}

std::vector<Candidate> ranked_candidates(const Tablebase& tables, const Position& position) {
  require_own_table(tables, position);
  const Evaluator evaluator = tables.evaluator();
  std::vector<Candidate> candidates;
  for (const Move& move : legal_moves(tables.variant(), position)) {
    const Entry target = evaluator.entry(play(tables.variant(), position, move));
    const Score reply = target.given_duck_leaves(position.duck);
    candidates.push_back({move, target, reply, evaluator.step_back(move, reply)});
  }
  std::stable_sort(candidates.begin(), candidates.end(), ranks_before);
  return candidates;
}

// The opponent's value for each square that the Duck may go to.
DuckMap replies_by_duck_square(const Tablebase& tables, const Position& position, const Move& move) {
  const Position target = play(tables.variant(), position, move);
  const Bitboard allowed = duck_squares(tables.variant(), position, move);
  DuckMap replies;
  if (target.has_both_kings()) {
    const Merge merge = tables.evaluator().merge(target);
    for (const Square square : SquaresOf(allowed)) replies[square] = merge.at(square);
  } else {
    for (const Square square : SquaresOf(allowed)) replies[square] = tables.evaluator().entry(target).score;
  }
  return replies;
}

[[noreturn]] void report_contradiction(const Tablebase& tables, const Position& position) {
  const Material material = Material::of(position).canonical();
  throw BadTable(fmt::format("the tables contradict each other at {}; run `ducktb verify` on {} and its smaller tables",
                             to_fen(position), tables.table(material).path().string()));
}

Square best_duck_square(const Tablebase& tables, const Position& position, const Candidate& candidate) {
  if (!tables.variant().has_duck()) return no_square;
  if (candidate.target.has_exception() && candidate.target.square != position.duck) return candidate.target.square;
  // The entry names no square when the best ones tie, or when the Duck has to leave the best.
  const DuckMap replies = replies_by_duck_square(tables, position, candidate.move);
  for (Square square = 0; square < 64; ++square)
    if (replies[square] == candidate.reply) return square;
  report_contradiction(tables, position);
}

RatedTurn complete_turn(const Tablebase& tables, const Position& position, const Candidate& candidate) {
  return {{candidate.move, best_duck_square(tables, position, candidate)},
          heeding_clock(tables, position, candidate.score)};
}

}  // namespace

Score value_of(const Tablebase& tables, const Position& position) {
  require_own_table(tables, position);
  const Evaluator evaluator = tables.evaluator();
  // An entry knows the values of the two worst Duck squares alone.
  const bool needs_merge = tables.variant().has_duck() && position.has_both_kings();
  const Score score = needs_merge ? evaluator.merge(position).at(position.duck) : evaluator.entry(position).score;
  return heeding_clock(tables, position, score);
}

std::vector<RatedTurn> rate_moves(const Tablebase& tables, const Position& position) {
  std::vector<RatedTurn> turns;
  for (const Candidate& candidate : ranked_candidates(tables, position))
    turns.push_back(complete_turn(tables, position, candidate));
  return turns;
}

std::optional<RatedTurn> best_turn(const Tablebase& tables, const Position& position) {
  const std::vector<Candidate> candidates = ranked_candidates(tables, position);
  if (candidates.empty()) return std::nullopt;
  return complete_turn(tables, position, candidates.front());
}

DuckMap rate_duck_squares(const Tablebase& tables, const Position& position, const Move& move) {
  if (!tables.variant().has_duck()) return {};
  DuckMap scores = replies_by_duck_square(tables, position, move);
  for (std::optional<Score>& score : scores)
    if (score) score = heeding_clock(tables, position, tables.evaluator().step_back(move, *score));
  return scores;
}

std::vector<Turn> best_line(const Tablebase& tables, const Position& position) {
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
