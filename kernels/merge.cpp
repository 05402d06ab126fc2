#include "kernels/merge.h"

#include <algorithm>
#include <optional>

namespace ducktb {
namespace {

// An empty value, for a blocked move, is less than any score.
std::optional<Score> value_at(const MoveValue& move, Square duck) {
  if (contains(move.blockers, duck)) return std::nullopt;
  return duck == move.placement ? move.exception : move.common;
}

}  // namespace

void Merge::add(const MoveValue& move) {
  // A square can end below the common score only if the move that gives that score does worse there.
  const bool leads = !has_move_ || move.common > common_;
  const Bitboard placement = move.placement == no_square ? 0 : bit(move.placement);
  const Bitboard candidates = leads ? (move.blockers | placement) & empty_ : worse_;
  const Score common = leads ? move.common : common_;

  Bitboard worse = 0;
  Bitboard blocked = 0;
  for (const Square duck : SquaresOf(candidates)) {
    const bool had_move = has_move_ && !contains(blocked_, duck);
    const std::optional<Score> best = std::max(had_move ? std::optional(at(duck)) : std::nullopt, value_at(move, duck));
    if (best == common) continue;
    worse |= bit(duck);
    blocked |= best ? 0 : bit(duck);
    exceptions_[duck] = best.value_or(no_move_);
  }
  has_move_ = true;
  common_ = common;
  worse_ = worse;
  blocked_ = blocked;
}

Score Merge::at(Square duck) const {
  if (!has_move_) return no_move_;
  return duck != no_square && contains(worse_, duck) ? exceptions_[duck] : common_;
}

Entry Merge::entry() const {
  // There are too few exceptions to cover the board, so the common score stands at least twice.
  Score worst = at(no_square);
  Score second = worst;
  Square square = no_square;
  for (const Square duck : SquaresOf(worse_)) {
    second = std::min(second, std::max(worst, exceptions_[duck]));
    if (exceptions_[duck] < worst) {
      worst = exceptions_[duck];
      square = duck;
    }
  }
  return Entry::of(worst, second, square);
}

Score no_move_score(const Variant& variant, const Position& position) {
  if (variant.has_duck()) return Score::win(0);
  return in_check(variant, position, position.to_move) ? Score::loss(0) : Score::draw();
}

Entry Evaluator::entry(const Position& position) const {
  if (position.kings(position.to_move) == 0) return Entry::uniform(Score::loss(0));
  return position.passed == no_square ? source_.stored_entry(position) : derive(position);
}

Merge Evaluator::merge(const Position& position) const {
  const bool duck = variant_.has_duck();
  const MoveList moves = duck ? piece_moves(variant_, position) : legal_moves(variant_, position);
  Merge merged(duck ? ~position.occupied() : 0, no_move_score(variant_, position));
  for (const Move& move : moves) {
    const Entry target = entry(play(variant_, position, move));
    merged.add({step_back(move, target.score), step_back(move, target.second), target.square, move.blockers});
  }
  return merged;
}

Entry Evaluator::derive(const Position& position) const {
  if (!variant_.has_duck() && in_check(variant_, position, ~position.to_move)) return Entry::uniform(Score::illegal());
  return merge(position).entry();
}

Score Evaluator::step_back(const Move& move, Score target) const {
  const Score score = (resets_count(metric_, move) ? target.reset() : target).step_back();
  return counts_fifty_moves(metric_) ? score.within(fifty_move_plies) : score;
}

}  // namespace ducktb
