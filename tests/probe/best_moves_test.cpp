#include "probe/best_moves.h"

#include "../support/made_up_table.h"
#include "../support/random_positions.h"
#include "../support/tables.h"
#include "../support/temp_dir.h"
#include "chess/fen.h"

namespace ducktb::testing {
namespace {

struct RulesAndMetric {
  Rules rules;
  Metric metric;
};

class BestPlay : public ::testing::TestWithParam<RulesAndMetric> {
 protected:
  template <class Check>
  void for_random_positions(int each, Check check) {
    for (const char* name : {"KRvK", "KPvK", "KBvK"}) {
      for (int trial = 0; trial < each && !HasFailure(); ++trial) {
        const Position position = random_position(variant, Material::parse(variant, name), random);
        SCOPED_TRACE(to_fen(position));
        check(position);
      }
    }
  }

  Variant variant = variant_of(GetParam().rules);
  Metric metric = GetParam().metric;
  Tablebase tables{{shared_tables({"KPvK"}, variant, metric)}, variant, metric};
  std::mt19937_64 random{1};
};

TEST_P(BestPlay, GoesDownByOnePlyEachTurnUntilTheWinnerHasWon) {
  int decided = 0;
  for_random_positions(metric == Metric::dtm ? 700 : 150, [&](Position position) {
    Score value = value_of(tables, position);
    const std::vector<Turn> line = best_line(tables, position);
    ASSERT_EQ(line.empty(), value.plies() == 0);
    if (value.is_draw()) return;
    ++decided;
    for (const Turn& turn : line) {
      position = play(variant, position, turn);
      const Score next = value_of(tables, position);
      ASSERT_EQ((resets_count(metric, turn.move) ? next.reset() : next).step_back(), value);
      value = next;
    }
    EXPECT_EQ(value.plies(), 0);
    EXPECT_NE(game_end(variant, position), GameEnd::none);
  });
  EXPECT_GT(decided, 200);
}

TEST_P(BestPlay, RatesEveryLegalMoveAsThePositionAfterItIsWorth) {
  for_random_positions(100, [&](const Position& position) {
    const std::vector<RatedTurn> turns = rate_moves(tables, position);
    ASSERT_EQ(std::ssize(turns), legal_moves(variant, position).size());
    ASSERT_EQ(best_turn(tables, position).has_value(), !turns.empty());
    if (turns.empty()) return;
    EXPECT_EQ(turns.front().score, value_of(tables, position));
    EXPECT_EQ(turns.front().turn, best_turn(tables, position).value_or(RatedTurn{}).turn);
    EXPECT_TRUE(std::ranges::is_sorted(turns, std::greater(), &RatedTurn::score));
    for (const auto& [turn, score] : turns) {
      const Score reply = value_of(tables, play(variant, position, turn));
      EXPECT_EQ(tables.evaluator().step_back(turn.move, reply), score);
    }
  });
}

TEST_P(BestPlay, PutsTheDuckOnTheBestSquareOfItsMap) {
  for_random_positions(50, [&](const Position& position) {
    for (const auto& [turn, score] : rate_moves(tables, position)) {
      const DuckMap map = rate_duck_squares(tables, position, turn.move);
      ASSERT_EQ(turn.duck != no_square, variant.has_duck());
      if (!variant.has_duck()) continue;
      EXPECT_EQ(map[turn.duck], score);
      EXPECT_EQ(std::ranges::max(map), score);
      EXPECT_EQ(map[position.duck], std::nullopt);
      EXPECT_EQ(map[turn.move.to], std::nullopt);
      EXPECT_NE(map[turn.move.from], std::nullopt);
    }
  });
}

TEST_P(BestPlay, HeedsTheClockUnderDtzAlone) {
  for_random_positions(50, [&](Position position) {
    const Score fresh = value_of(tables, position);
    if (fresh.plies() == 0) return;
    position.clock = std::max(0, fifty_move_plies - fresh.plies());
    EXPECT_EQ(value_of(tables, position), fresh);
    EXPECT_FALSE(best_line(tables, position).empty());
    ++position.clock;
    const Score late = metric == Metric::dtz ? Score::draw() : fresh;
    EXPECT_EQ(value_of(tables, position), late);
    EXPECT_EQ(rate_moves(tables, position).at(0).score, late);
  });
}

INSTANTIATE_TEST_SUITE_P(
    Games, BestPlay,
    ::testing::Values(RulesAndMetric{Rules::duck, Metric::dtm}, RulesAndMetric{Rules::duck, Metric::dtc},
                      RulesAndMetric{Rules::duck, Metric::dtz}, RulesAndMetric{Rules::orthodox, Metric::dtm},
                      RulesAndMetric{Rules::orthodox, Metric::dtz}),
    [](const auto& game) {
      return std::string(name_of(game.param.rules)) + '_' + std::string(name_of(game.param.metric));
    });

TEST(BestTurn, TakesTheSecondSquareWhenTheDuckStandsOnTheBest) {
  const Variant variant;
  const Tablebase tables({shared_tables({"KRvK"})}, variant, Metric::dtm);
  std::mt19937_64 random(2);
  int cases = 0;
  for (int trial = 0; trial < 200; ++trial) {
    Position position = random_position(variant, {"KR", "K"}, random);
    const Move move = *piece_moves(variant, position).begin();
    const Entry target = tables.evaluator().entry(play(variant, position, move));
    if (!target.has_exception() || contains(position.occupied() | move.blockers, target.square)) continue;
    position.duck = target.square;
    for (const auto& [turn, score] : rate_moves(tables, position)) {
      if (turn.move != move) continue;
      EXPECT_NE(turn.duck, target.square);
      EXPECT_EQ(score, target.second.step_back());
      ++cases;
    }
  }
  EXPECT_GT(cases, 20);
}

TEST(BestTurn, TakesTheKingRatherThanPromoteThoughBothWinInOneUnderDtc) {
  const Variant variant;
  const Tablebase tables({shared_tables({"KPvK"}, variant, Metric::dtc)}, variant, Metric::dtc);
  for (const char* fen : {"7k/5KP1/8/8/8/8/8/*7 w", "k7/1PK5/8/8/8/8/8/*7 w"}) {
    const std::vector<RatedTurn> turns = rate_moves(tables, parse_fen(variant, fen));
    EXPECT_TRUE(turns.at(0).turn.move.capture);
    EXPECT_FALSE(turns.at(4).turn.move.capture);
    EXPECT_EQ(turns.at(4).score, Score::win(1));
  }
}

TEST(BestTurn, NamesThePositionsOwnTableWhenAllAreMissing) {
  const TempDir dir;
  const Tablebase tables({dir.path()}, {}, Metric::dtm);
  const Position position = parse_fen({}, "7k/8/8/8/8/8/r7/K6Q w");
  EXPECT_THAT([&] { best_turn(tables, position); }, fails_with<MissingTable>("KQvKR is missing"));
  EXPECT_THAT([&] { value_of(tables, position); }, fails_with<MissingTable>("KQvKR is missing"));
}

TEST(BestLine, ReportsTablesThatContradictThemselves) {
  const TempDir dir;
  write_uniform_table(dir.path(), made_up_info("KvK"), Entry::uniform(Score::loss(8)));
  const Tablebase tables({dir.path()}, {}, Metric::dtm);
  EXPECT_THAT([&] { best_line(tables, parse_fen({}, "7k/8/8/8/8/8/8/K7 w")); },
              fails_with<BadTable>("KvK.h5", "ducktb verify"));
}

}  // namespace
}  // namespace ducktb::testing
