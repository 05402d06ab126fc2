#include "web/natural_play.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <tuple>
#include <utility>

namespace ducktb::web {
namespace {

int centrality(Square square) { return -std::abs(2 * file_of(square) - 7) - std::abs(2 * rank_of(square) - 7); }

std::tuple<int, int, int> appeal(const Variant& variant, const Position& position, const Turn& turn) {
  Position after = play(variant, position, turn);
  const MoveList replies = legal_moves(variant, after);
  const bool hangs = std::ranges::any_of(replies, &Move::capture);
  after.to_move = position.to_move;
  after.passed = after.passer = no_square;
  return {(turn.move.capture ? 1 : 0) - (hangs ? 1 : 0), piece_moves(variant, after).size() - replies.size(),
          centrality(turn.move.to) - centrality(turn.move.from)};
}

}  // namespace

NaturalMove with_natural_duck(const Ranker& ranker, const Position& position, const RankedMove& best, Aim aim) {
  if (best.after.end == GameEnd::king_captured) return {best};
  std::vector<RankedMove> squares = ranker.rate_duck_squares(position, best.turn.move);
  const auto worse = std::erase_if(squares, [&](const RankedMove& other) { return ranks_before(best, other, aim); });
  if (squares.empty()) return {best};
  const MoveList replies = piece_moves(ranker.variant(), play(ranker.variant(), position, best.turn.move));
  const auto hindrance = [&](const RankedMove& ranked) {
    const auto is_blocked = [&](const Move& reply) { return contains(reply.blockers, ranked.turn.duck); };
    return std::pair(std::ranges::count_if(replies, is_blocked), centrality(ranked.turn.duck));
  };
  return {std::ranges::max(squares, {}, hindrance), worse == 0};
}

std::vector<NaturalMove> natural_moves(const Ranker& ranker, const Position& position, Aim aim) {
  std::vector<NaturalMove> moves;
  for (const RankedMove& ranked : ranker.rank(position, aim).moves)
    moves.push_back(with_natural_duck(ranker, position, ranked, aim));
  const auto draws = [](const NaturalMove& move) { return move.ranked.category == Category::draw; };
  const auto first = std::ranges::find_if(moves, draws);
  std::ranges::stable_sort(
      first, std::find_if_not(first, moves.end(), draws), std::greater(),
      [&](const NaturalMove& move) { return appeal(ranker.variant(), position, move.ranked.turn); });
  return moves;
}

}  // namespace ducktb::web
