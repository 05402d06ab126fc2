#include "analysis/tactics.h"

#include <algorithm>

namespace ducktb {
namespace {

bool converts(const Move& move) { return move.capture || move.promotion != 0; }

// A cheap test that spares most positions the move generator. It errs only towards true.
bool may_convert(const Variant& variant, const Position& position) {
  if (position.passed != no_square) return true;
  const Bitboard enemies = position.occupied(~position.to_move);
  return std::ranges::any_of(position.men(), [&](const Man& man) {
    return man.color == position.to_move && ((variant.pieces[man.kind].threats(man.color, man.square) & enemies) != 0 ||
                                             (is_pawn(man.kind) && relative_rank(man.color, man.square) == 6));
  });
}

// The mover's king could step to these empty squares, if there were no Duck and no check.
Bitboard king_steps(const Position& position, Square king) { return neighbours(king) & ~position.occupied(); }

Move king_step(Square from, Square to) {
  Move move{};
  move.blockers = bit(to);
  move.from = static_cast<std::uint8_t>(from);
  move.to = static_cast<std::uint8_t>(to);
  return move;
}

// The Duck squares on which a move does not get its way, given those of its target.
Bitboard spoilers(const Move& move, Bitboard reply) {
  return reply == 0 ? all_squares : move.blockers | (more_than_one(reply) ? 0 : reply);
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
  if (variant_.has_duck()) return moves == 0 ? 0 : duck_failures(position, moves);
  return fails_in_chess(position, moves) ? all_squares : 0;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tactic is long
Bitboard TacticSearch::duck_failures(const Position& position, int moves) const {
  const bool attacking = position.to_move == attacker_;
  const bool last_move = attacking && moves == 1;
  const Square king = lowest(position.kings(position.to_move));
  const Bitboard steps = king_steps(position, king);
  Bitboard failing = ~position.occupied();
  // With two steps for his king, no Duck leaves him without a move.
  if (last_move && more_than_one(steps) && !may_convert(variant_, position)) return failing;
  // Two steps of the defender's king nearly always do, and need no list of moves.
  for (const Square to : SquaresOf(attacking ? 0 : steps)) {
    const Move move = king_step(king, to);
    failing &= spoilers(move, failures_after(position, move, moves));
    if (failing == 0) return 0;
  }

  const MoveList list = piece_moves(variant_, position);
  Bitboard stalemating = all_squares;
  for (const Move& move : list) stalemating &= move.blockers;
  failing &= ~stalemating;
  // The attacker most often succeeds by a capture, and the defender by a quiet move.
  for (const bool converting : {attacking, !attacking}) {
    if (last_move && !converting) break;
    for (const Move& move : list) {
      const bool tried = !attacking && move.from == king && !move.capture;
      if (converts(move) == converting && !tried && (failing & ~move.blockers) != 0)
        failing &= spoilers(move, failures_after(position, move, moves));
    }
  }
  return failing;
}

// A move is tested for check only when its turn comes, and most never do.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tactic is long
bool TacticSearch::fails_in_chess(const Position& position, int moves) const {
  const Color mover = position.to_move;
  const bool attacking = mover == attacker_;
  // The attacker's last move counts if it mates. A last move that stalemates is too rare to look for.
  if (moves == 0 && !in_check(variant_, position, mover)) return false;

  const MoveList list = piece_moves(variant_, position);
  bool has_move = false;
  for (const bool converting : {attacking, !attacking}) {
    for (const Move& move : list) {
      if (converts(move) != converting) continue;
      const Position target = play(variant_, position, move);
      if (has_move && attacking && moves == 1 && !converting && !in_check(variant_, target, ~mover)) continue;
      if (in_check(variant_, target, mover)) continue;
      if (moves == 0 || failures_after(position, move, moves) != 0) return false;
      has_move = true;
    }
  }
  return has_move || fails_with(mover, no_move_score(variant_, position));
}

std::optional<Color> underdog_of(const Statistics& statistics) {
  const auto won_by = [&](Color color) { return statistics[color].wins + statistics[~color].losses; };
  if (won_by(white) == won_by(black)) return std::nullopt;
  return won_by(white) < won_by(black) ? white : black;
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
