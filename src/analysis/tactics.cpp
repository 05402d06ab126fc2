#include "analysis/tactics.h"

#include <algorithm>

namespace ducktb {
namespace {

bool converts(const Move& move) { return move.capture || move.promotion != 0; }

// A cheap test that spares most positions the move generator.
bool may_convert(const Variant& variant, const Position& position) {
  const Bitboard enemies = position.occupied(~position.to_move);
  return std::ranges::any_of(position.men(), [&](const Man& man) {
    return man.color == position.to_move &&
           (is_pawn(man.kind) || (variant.pieces[man.kind].threats(man.color, man.square) & enemies) != 0);
  });
}

}  // namespace

bool TacticSearch::fails_with(Color mover, Score score) const {
  const Score result = score.reset();
  if (mover == attacker_) return result < (goal_.is_win() ? Score::win(0) : Score::draw());
  return goal_.is_win() ? result.is_loss() : !result.is_win();
}

// The same for the move's target. Only the count matters, and the square if there is just one.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tactic is long
Bitboard TacticSearch::failures_after(const Position& position, const Move& move, int moves) const {
  const Position target = play(variant_, position, move);
  if (!converts(move)) return failures(target, position.to_move == attacker_ ? moves - 1 : moves);
  const Entry entry = evaluator_.entry(target);
  if (fails_with(target.to_move, entry.second)) return all_squares;
  return fails_with(target.to_move, entry.score) ? bit(entry.square) : 0;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tactic is long
Bitboard TacticSearch::failures(const Position& position, int moves) const {
  const bool duck = variant_.has_duck();
  const bool attacking = position.to_move == attacker_;
  const bool out_of_time = moves == 0;
  // The attacker's last move counts if it mates. A last move that stalemates is too rare to look for.
  if (out_of_time && (duck || !in_check(variant_, position, position.to_move))) return 0;
  if (duck && attacking && moves == 1 && !may_convert(variant_, position)) return ~position.occupied();

  const MoveList list = duck ? piece_moves(variant_, position) : legal_moves(variant_, position);
  if (list.empty()) {
    const bool mated = !duck && in_check(variant_, position, position.to_move);
    return fails_with(position.to_move, duck    ? Score::win(0)
                                        : mated ? Score::loss(0)
                                                : Score::draw())
               ? all_squares
               : 0;
  }
  if (out_of_time) return 0;

  Bitboard stalemating = duck ? all_squares : 0;
  for (const Move& move : list) stalemating &= move.blockers;
  Bitboard failing = duck ? ~position.occupied() & ~stalemating : all_squares;
  // The attacker most often succeeds by a capture, and the defender by a quiet move.
  for (const bool converting : {attacking, !attacking}) {
    if (duck && attacking && moves == 1 && !converting) break;
    for (const Move& move : list) {
      if (converts(move) != converting || (duck && (failing & ~move.blockers) == 0)) continue;
      const Bitboard reply = failures_after(position, move, moves);
      if (reply != 0) failing &= (duck ? move.blockers : 0) | (more_than_one(reply) ? 0 : reply);
      if (failing == 0) return 0;
    }
  }
  return failing;
}

bool is_quiet(const Variant& variant, const Evaluator& evaluator, const Position& position, Score score,
              std::optional<Color> underdog) {
  if (score.is_draw() && !underdog) return !legal_moves(variant, position).empty();
  const Color attacker = score.is_draw() ? *underdog : score.is_win() ? position.to_move : ~position.to_move;
  const TacticSearch search(variant, evaluator, attacker, score.is_draw() ? Score::draw() : Score::win(0));
  // Most tactics are short, and a short search is far cheaper.
  for (int moves = 1; moves <= quick_tactic_moves; ++moves)
    if (search.succeeds(position, moves)) return false;
  return true;
}

}  // namespace ducktb
