#include "analysis/find/examiner.h"

#include "analysis/tactics.h"
#include "probe/value.h"

namespace ducktb {
namespace {

// Without a Duck there is one value to test.
template <class Test>
Bitboard squares_where(const Merge& merge, Test test) {
  if (merge.empty() == 0) return test(merge.at(no_square)) ? all_squares : 0;
  Bitboard squares = 0;
  for (const Square duck : SquaresOf(merge.empty())) squares |= test(merge.at(duck)) ? bit(duck) : 0;
  return squares;
}

}  // namespace

Examiner::Examiner(const Tablebase& tables, const TableFile& table, const Query& query)
    : variant_(tables.variant()),
      metric_(tables.metric()),
      evaluator_(tables.evaluator()),
      query_(query),
      underdog_(underdog_of(table.info().statistics)) {}

Bitboard Examiner::showing_squares(const Position& men, Entry entry) const {
  if (metric_ == Metric::wdl) entry = entry.reset();
  const Score score = entry.score;
  const bool may_stray = (query_.zugzwang || query_.quiet) && !query_.only_move && !query_.only_duck;
  Bitboard best = entry.has_exception() ? bit(entry.square) : variant_.has_duck() ? ~men.occupied() : all_squares;
  // Few placements pass these two, so they come before the merge.
  if (query_.only_move) best = with_only_move(men, score, best);
  if (query_.only_duck && best != 0) best = with_only_duck(men, score, best);

  Bitboard ducks = best;
  if (variant_.has_duck() && best != 0 && (may_stray || !entry.has_exception())) {
    const Merge merge = evaluator_.merge(men);
    const Score worst = heeding_clock(metric_, men, merge.entry().score);
    best &= squares_where(merge, [&](Score value) { return heeding_clock(metric_, men, value) == worst; });
    const auto will_do = [&](Score value) { return value.reset() == score.reset() && query_.accepts(value); };
    ducks = may_stray ? squares_where(merge, will_do) : best;
  }
  if (query_.zugzwang && ducks != 0) ducks = in_zugzwang(men, ducks);
  if (query_.quiet && ducks != 0) ducks = with_quiet_play(men, score, ducks);
  return (ducks & best) != 0 ? ducks & best : ducks;
}

MoveList Examiner::moves_of(const Position& men) const {
  return variant_.has_duck() ? piece_moves(variant_, men) : legal_moves(variant_, men);
}

// Where the Duck may stand before the move, for the move to be legal and to keep the result.
Bitboard Examiner::keeping_squares(const Move& move, Entry target, Score score) const {
  const auto keeps = [&](Score reply) { return evaluator_.step_back(move, reply).reset() >= score.reset(); };
  if (!keeps(target.score)) return 0;
  if (!variant_.has_duck()) return all_squares;
  return ~move.blockers & (keeps(target.second) ? all_squares : ~bit(target.square));
}

Bitboard Examiner::with_only_move(const Position& men, Score score, Bitboard ducks) const {
  Bitboard kept = 0;
  for (const Move& move : moves_of(men)) {
    const Bitboard keeping = keeping_squares(move, evaluator_.entry(play(variant_, men, move)), score);
    ducks &= ~(kept & keeping);
    kept |= keeping;
    if (ducks == 0) break;
  }
  return ducks & kept;
}

Bitboard Examiner::with_only_duck(const Position& men, Score score, Bitboard ducks) const {
  Bitboard kept = 0;
  for (const Move& move : moves_of(men)) {
    const Position target = play(variant_, men, move);
    const Bitboard keeping = ducks & keeping_squares(move, evaluator_.entry(target), score);
    if (keeping == 0) continue;
    const auto keeps = [&](Score reply) { return evaluator_.step_back(move, reply).reset() >= score.reset(); };
    const Bitboard choices = target.has_both_kings() ? squares_where(evaluator_.merge(target), keeps) : all_squares;
    for (const Square duck : SquaresOf(keeping))
      if (more_than_one(choices & ~bit(duck))) ducks ^= bit(duck);
    kept |= keeping;
  }
  return ducks & kept;
}

// The scan has seen to it that the side to move loses, and under orthodox rules to the rest as well.
Bitboard Examiner::in_zugzwang(Position men, Bitboard ducks) const {
  if (!variant_.has_duck()) return ducks;
  men.to_move = ~men.to_move;
  return ducks & squares_where(evaluator_.merge(men), [](Score value) { return !value.is_win(); });
}

Bitboard Examiner::with_quiet_play(const Position& men, Score score, Bitboard ducks) const {
  const bool mover_attacks = score.is_win() || (score.is_draw() && underdog_ == men.to_move);
  if (!mover_attacks) return is_quiet(variant_, evaluator_, men, score, underdog_) ? ducks : 0;
  // Then the mover's tactics have to fail with the Duck where it is shown.
  const TacticSearch search(variant_, evaluator_, men.to_move, score);
  for (int moves = 1; moves <= quick_tactic_moves && ducks != 0; ++moves) ducks &= search.failures(men, moves);
  return ducks;
}

}  // namespace ducktb
