#include "kernels/merge.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <random>

namespace ducktb {
namespace {

// Few squares and few scores, so that blockers, placements and values collide often.
MoveValue crowded_move(std::mt19937& random) {
  const std::array scores{Score::loss(2), Score::loss(6), Score::draw(), Score::win(9), Score::win(3)};
  const std::size_t common = random() % scores.size();
  const std::size_t exception = random() % (common + 1);
  const Bitboard some = random();
  return {scores[common], scores[exception], exception == common ? no_square : static_cast<Square>(random() % 7),
          some & random() & 0x3f};
}

Score best_with_duck_on(Square duck, const std::vector<MoveValue>& moves) {
  std::optional<Score> best;
  for (const MoveValue& move : moves)
    if (!contains(move.blockers, duck))
      best = std::max(best, std::optional(duck == move.placement ? move.exception : move.common));
  return best.value_or(Score::win(0));
}

TEST(MergeTrap, EqualsSixtyFourSeparateMaxima) {
  std::mt19937 random(1);
  for (int round = 0; round < 20000; ++round) {
    const Bitboard empty = ~bit(static_cast<Square>(random() % 8));
    std::vector<MoveValue> moves(random() % 5);
    Merge merged(empty, Score::win(0));
    for (MoveValue& move : moves) merged.add(move = crowded_move(random));

    std::vector<std::pair<Score, Square>> values;
    for (const Square duck : SquaresOf(empty)) {
      values.emplace_back(best_with_duck_on(duck, moves), duck);
      ASSERT_EQ(merged.at(duck), values.back().first) << round;
    }
    std::ranges::partial_sort(values, values.begin() + 2);
    ASSERT_EQ(merged.entry(), Entry::of(values[0].first, values[1].first, values[0].second)) << round;
  }
}

}  // namespace
}  // namespace ducktb
