#include "probe/ranker.h"

#include "../support/made_up_table.h"
#include "../support/random_positions.h"
#include "../support/results_tables.h"
#include "../support/temp_dir.h"
#include "chess/fen.h"
#include "probe/best_moves.h"
#include "probe/tables_at_hand.h"

namespace ducktb::testing {
namespace {

// In KPvK a pawn move can save a win that the fastest mate would lose to the clock.
class FiftyMoveRule : public ::testing::TestWithParam<Rules> {
 protected:
  Tablebase open(Metric metric) const { return {{shared_tables({"KPvK"}, variant, metric)}, variant, metric}; }

  template <class Check>
  void for_late_positions(int count, Check check) {
    for (int trial = 0; trial < count && !HasFailure(); ++trial) {
      Position position = random_position(variant, {trial % 4 == 0 ? "KR" : "KP", "K"}, random);
      position.clock = fifty_move_plies - static_cast<int>(random() % (trial % 2 == 0 ? 40 : 8));
      SCOPED_TRACE(to_fen(position));
      if (game_end(variant, position) == GameEnd::none) check(position);
    }
  }

  // By the definition: the dtz table's value at this clock, and else whether there is a mate at all.
  Category truth(const Position& position) const {
    const Score limited = value_of(dtz, position);
    if (!limited.is_draw()) return limited.is_win() ? Category::win : Category::loss;
    const Score unlimited = value_of(dtm, position);
    return unlimited.is_win() ? Category::cursed_win : unlimited.is_loss() ? Category::blessed_loss : Category::draw;
  }

  Variant variant = variant_of(GetParam());
  Tablebase dtm = open(Metric::dtm);
  Tablebase dtz = open(Metric::dtz);
  Ranker both{&dtm, &dtz};
  std::mt19937_64 random{3};
};

TEST_P(FiftyMoveRule, NoTurnIsBetterThanTheOneThatIsRankedForItsMove) {
  for_late_positions(120, [&](const Position& position) {
    const auto [rating, moves] = both.rank(position);
    EXPECT_EQ(rating.category, truth(position));
    EXPECT_EQ(moves.at(0).category, rating.category);
    EXPECT_EQ(both.best(position).value().turn, moves.at(0).turn);
    EXPECT_TRUE(std::ranges::is_sorted(moves, std::greater(), &RankedMove::category));
    for (const RankedMove& move : moves) {
      EXPECT_EQ(move.after.category, truth(play(variant, position, move.turn)));
      for (const RankedMove& other : both.rate_duck_squares(position, move.turn.move))
        EXPECT_FALSE(ranks_before(other, move));
    }
  });
}

TEST_P(FiftyMoveRule, WithoutDtzItIsRightOrSaysMaybe) {
  int open = 0;
  for_late_positions(400, [&](const Position& position) {
    const Rating rating = Ranker{&dtm}.rate(position);
    open += is_maybe(rating.category) ? 1 : 0;
    if (is_maybe(rating.category)) {
      EXPECT_GT(position.clock + rating.dtm.value().plies(), fifty_move_plies);
      EXPECT_EQ(after_claim(rating.category), after_claim(truth(position)));
    } else {
      EXPECT_EQ(rating.category, truth(position));
    }
  });
  EXPECT_GT(open, 50);
}

TEST_P(FiftyMoveRule, EveryWinIsWonAndEveryCursedOneDrawn) {
  int slow_wins = 0;
  for_late_positions(400, [&](const Position& position) {
    const Category category = truth(position);
    if (category == Category::draw) return;
    Game game(variant, position);
    const std::vector<RankedMove> line = both.play_out(game);
    const bool decided = category == Category::win || category == Category::loss;
    const bool white_wins = (category == Category::win) == (position.to_move == white);
    EXPECT_EQ(game.result().value().score, !decided ? "1/2-1/2" : white_wins ? "1-0" : "0-1");
    slow_wins += decided && std::ssize(line) > value_of(dtm, position).plies() ? 1 : 0;
  });
  EXPECT_GT(slow_wins, 0);
}

TEST_P(FiftyMoveRule, ResultsAreRightOrSayMaybeAndServeBelowADtzTable) {
  const TempDir dir;
  write_three_men_results(dir.path(), variant.rules);
  std::filesystem::copy(dtz.table({"KP", "K"}).path(), table_path(dir.path(), variant.rules, Metric::dtz, {"KP", "K"}));
  const TablesAtHand few({dir.path()}, variant, Tablebase::default_cache_bytes);
  for_late_positions(300, [&](Position position) {
    if (Material::of(position).pawns() > 0) {
      EXPECT_EQ(best_turn(few.dtz, position).value().score, value_of(dtz, position));
      EXPECT_EQ(value_of(few.dtz, position), value_of(dtz, position));
    }
    const Category late = Ranker{&few.wdl}.rate(position).category;
    EXPECT_TRUE(is_maybe(late) || late == truth(position)) << name_of(late);
    position.clock = 0;
    EXPECT_EQ(best_turn(few.wdl, position).value().score, value_of(dtz, position).reset());
    EXPECT_EQ(Ranker{&few.wdl}.rank(position).moves.at(0).category, truth(position));
  });
}

TEST_P(FiftyMoveRule, APositionWithCastlingRightsIsUnknown) {
  const Position position = parse_game_fen(variant, "4k3/8/8/8/8/8/8/R3K3 w Q");
  EXPECT_EQ(both.rate(position).category, Category::unknown);
  EXPECT_THAT([&] { value_of(dtm, position); }, fails_with<InputError>("castling"));
}

INSTANTIATE_TEST_SUITE_P(Games, FiftyMoveRule, ::testing::Values(Rules::duck, Rules::orthodox),
                         [](const auto& rules) { return std::string(name_of(rules.param)); });

}  // namespace
}  // namespace ducktb::testing
