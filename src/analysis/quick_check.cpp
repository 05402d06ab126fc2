#include "analysis/quick_check.h"

namespace ducktb {

// `passed` is the index of the same men with the other side to move, and `man` the mover's axis.
inline Entry QuickCheck::target_of(Index passed, const Position& position, int man, const Move& move) const {
  if (move.capture || move.pawn_move) return source_.evaluator().entry(play(variant_, position, move));
  const int first_piece = layout_.pawns() + 2;
  if (man >= first_piece)
    return source_.entry_at(table_, layout_,
                            passed ^ static_cast<Index>(move.from ^ move.to) << 6 * (position.size - 1 - man));

  std::array<Square, 2> kings{position.slots[first_piece - 2].square, position.slots[first_piece - 1].square};
  const Index old_pair = layout_.pair_of(kings[white], kings[black]).pair;
  kings[position.to_move] = move.to;
  const Layout::PairImage image = layout_.pair_of(kings[white], kings[black]);
  if (image.pair < 0) return touching_kings(variant_.rules);
  Index index = (passed >> 6 * layout_.pieces()) - old_pair + image.pair;
  for (int piece = first_piece; piece < position.size; ++piece)
    index = index << 6 | image.symmetry(position.slots[piece].square);
  return image.symmetry.inverse()(source_.entry_at(table_, layout_, index));
}

bool QuickCheck::confirms(Index index, const Position& position, Entry claimed) const {
  const bool duck = variant_.has_duck();
  if (!duck && in_check(variant_, position, ~position.to_move)) return claimed == Entry::uniform(Score::illegal());
  const Evaluator& evaluator = source_.evaluator();
  const Index side = layout_.entries_per_side();
  const Index passed = position.to_move == white ? index + side : index - side;

  Merge merged(duck ? ~position.occupied() : 0, Score::draw());
  Bitboard without_move = all_squares;
  int man = 0;
  for (const Move& move : piece_moves(variant_, position)) {
    if (position.slots[man].square != move.from) man = position.index_at(move.from);
    const Entry target = target_of(passed, position, man, move);
    if (target.score.is_illegal()) {
      if (duck) return false;
      continue;
    }
    // If the other moves give at least the claimed score on every square, a worse move changes nothing.
    const Score common = evaluator.step_back(move, target.score);
    if (common < claimed.score && target.second >= target.score) continue;
    merged.add({common, evaluator.step_back(move, target.second), target.square, move.blockers});
    without_move &= duck ? move.blockers : 0;
  }
  // Where none of the merged moves can be played, the value depends on those that were left out.
  return without_move == 0 && merged.entry() == claimed;
}

}  // namespace ducktb
