#include <nlohmann/json.hpp>

#include "chess/notation.h"
#include "reviewing.h"

namespace ducktb::testing {
namespace {

using ::testing::HasSubstr;

class JudgingTurns : public Reviewing {
 protected:
  // The first turn's grade, the plies lost, what is at fault and the better turn.
  std::string judged(std::string_view fen, std::string_view move) const {
    const auto json = nlohmann::json::parse(review_as_json(review_one(game_from(fen, move))));
    const auto& judgement = json.at("positions").at(0).at("judgement");
    std::string word = judgement.at("word");
    if (judgement.at("fault").is_null()) return word;
    return fmt::format("{} {} {} {}", word, judgement.at("plies_lost").get<int>(),
                       judgement.at("fault").get<std::string>(), judgement.at("better").at("san").get<std::string>());
  }

  // A win in 15 by Qd6,f7 alone.
  static std::string queen_at_clock(int clock) { return fmt::format("4k3/8/8/8/4*3/8/8/3QK3 w - - {} 60", clock); }
};

TEST_F(JudgingTurns, BlamesThePieceOrTheDuck) {
  add_tables({"KvK", "KQvK"}, Rules::duck);
  EXPECT_EQ(judged(queen_at_clock(0), "Qd6,f7"), "best");
  EXPECT_EQ(judged(queen_at_clock(0), "Qd6,a1"), "slower 2 duck Qd6,f7");
  EXPECT_EQ(judged(queen_at_clock(0), "Qd4,h1"), "slower 4 piece Qd6,f7");
  EXPECT_EQ(judged(queen_at_clock(0), "Qd7,a1"), "thrown 0 piece Qd6,f7");
  EXPECT_EQ(judged("4k3/5*2/3Q4/8/8/8/8/4K3 b", "Kd8,a1"), "sooner 12 duck Kd8,d7");
}

TEST_F(JudgingTurns, HeedsTheFiftyMoveRule) {
  add_tables({"KvK", "KQvK"}, Rules::duck);
  EXPECT_EQ(judged(queen_at_clock(83), "Qd6,a1"), "slower 2 duck Qd6,f7");
  EXPECT_EQ(judged(queen_at_clock(85), "Qd6,f7"), "best");
  EXPECT_EQ(judged(queen_at_clock(85), "Qd6,a1"), "uncertain 2 duck Qd6,f7");
  EXPECT_EQ(review_one(game_from(queen_at_clock(85), "Qd6,a1")).dtz_tables.at(0).material.name(), "KQvK");
}

TEST_F(JudgingTurns, ADtzTableSettlesTheFiftyMoveRule) {
  for (const Metric metric : {Metric::dtm, Metric::dtz}) add_tables({"KvK", "KQvK"}, Rules::duck, metric);
  EXPECT_EQ(judged(queen_at_clock(85), "Qd6,a1"), "thrown 2 duck Qd6,f7");
  EXPECT_EQ(judged(queen_at_clock(83), "Qd4,a1"), "thrown 4 piece Qd6,f7");
  EXPECT_EQ(judged(queen_at_clock(86), "Qd7,a1"), "best") << "there is no win left to throw away";
  EXPECT_THAT(review_as_text(review_one(game_from(queen_at_clock(86), "*"))), HasSubstr("Draw by the 50-move rule"));
}

TEST_F(JudgingTurns, WithoutDepthsToMateOnlyTheResultCounts) {
  add_tables({"KvK", "KQvK"}, Rules::duck, Metric::dtz);
  EXPECT_EQ(judged(queen_at_clock(0), "Qd4,h1"), "keeps");
  EXPECT_EQ(judged(queen_at_clock(0), "Qd7,a1"), "thrown 0 piece Qd6,f7");
  EXPECT_THAT(review_as_tsv(review_one(game_from(queen_at_clock(0), "*")), Metric::dtm), HasSubstr("\twin\t\t\t"));
}

TEST_F(JudgingTurns, JudgesOrthodoxGames) {
  add_tables({"KvK", "KQvK", "KRvK", "KBvK", "KNvK", "KPvK"}, Rules::orthodox);
  const std::string pawn = "4k3/8/4K3/4P3/8/8/8/8 w";
  EXPECT_EQ(judged(pawn, "Kd6"), "best");
  EXPECT_EQ(judged(pawn, "Kf6"), "slower 2 piece Kd6");
  EXPECT_EQ(judged(pawn, "Kd5"), "thrown 0 piece Kd6");
  EXPECT_EQ(judged("8/8/8/4k3/8/8/4P3/4K3 b", "Kd4"), "best");
  EXPECT_EQ(judged("4k3/4P3/8/4K3/8/8/8/8 b", "Kxe7"), "best");
  EXPECT_EQ(judged("4k3/8/4P3/4K3/8/8/8/8 b", "Kd8"), "thrown 0 piece Ke7");
}

TEST_F(JudgingTurns, BeginsWhereTheTablesDoAndNamesThoseBefore) {
  add_tables({"KvK", "KRvK"}, Rules::duck);
  const GameReview review = review_one(game_from("4k3/8/8/8/8/8/nb6/R3K3 w Q - 0 40", "Rxa2,h1 Kd8,h2 Rxb2,h3 Kc8,h4"));
  ASSERT_EQ(review.further_tables.size(), 1) << "no table holds castling rights";
  EXPECT_EQ(review.further_tables[0].material.name(), "KRvKB");
  EXPECT_EQ(review.further_tables[0].ply, 1);
  const Fields lines = lines_of(review_as_tsv(review, Metric::dtm));
  ASSERT_EQ(lines.size(), 2);
  EXPECT_THAT(lines[0], ::testing::StartsWith("1\t3\t3k4/8/8/8/8/7*/1R6/4K3 b - - 0 41\tloss\t"));

  const GameReview whole = review_one(sample_game("whole.pgn"));
  EXPECT_EQ(review_as_tsv(whole, Metric::dtm), "");
  EXPECT_EQ(whole.further_tables.at(0).material.name(), "KNvKP");
  EXPECT_EQ(whole.further_tables.at(0).ply, 100);
}

TEST_F(JudgingTurns, AKingsCaptureEndsTheGame) {
  add_tables({"KvK", "KRvK"}, Rules::duck);
  for (const char* capture : {"Rxe8", "Rxe8,a1"}) {
    const GameReview review =
        review_one(game_from("4k3/8/8/8/8/8/8/*3RK2 w", std::string("Kf2,b1 Ke7,a1 Kf1,b1 Ke8,c1 ") + capture));
    EXPECT_EQ(review.result, "1-0") << review.error;
    EXPECT_THAT(review_as_tsv(review, Metric::dtm), ::testing::EndsWith("\tloss\t0\t\t\t\n"));
  }
  EXPECT_EQ(review_as_tsv(review_one("1. f3 e5 2. g4 Qh4#"), Metric::dtm), "") << "that was no ending";
}

TEST_F(JudgingTurns, FourMenOfAWholeGameHaveTheKnownValues) {
  add_tables({"KvK", "KQvK", "KRvK", "KBvK", "KNvK", "KPvK", "KQvKN", "KRvKN", "KBvKN", "KNvKN", "KNvKP"}, Rules::duck);
  const Fields lines = lines_of(review_as_tsv(review_one(sample_game("whole.pgn4")), Metric::dtm));
  const std::vector<Fields> known = data_rows("games/whole.tsv");
  ASSERT_EQ(lines.size(), known.size());
  Fields words;
  for (std::size_t row = 0; row < known.size(); ++row) {
    const Fields fields = split(lines[row], '\t');
    ASSERT_EQ(fields.size(), 8);
    EXPECT_EQ(Fields(fields.begin() + 1, fields.begin() + 5), known[row]);
    words.push_back(fields[7]);
  }
  EXPECT_THAT(words, ::testing::ElementsAre("slower", "sooner", "slower", "sooner", "thrown", "thrown", "thrown",
                                            "thrown", "thrown", "thrown", "slower", ""));
}

TEST_F(JudgingTurns, AnnotatedPgnKeepsTheGamesNotesAndReadsBack) {
  add_tables({"KvK", "KQvK"}, Rules::duck);
  const GameReview review =
      review_one("[White \"a \\\"b\\\"\"]\n" +
                 game_from(queen_at_clock(0), "60. Qd6,a1!? {[%clk 0:01:00]} (60. Qd5,d6) Kf7,a2 1-0"));
  std::string pgn = review_as_pgn(review);
  const GameReview again = review_one(pgn);
  EXPECT_EQ(review_as_tsv(again, Metric::dtm), review_as_tsv(review, Metric::dtm));
  EXPECT_EQ(again.written.tag("white"), "a \"b\"");
  std::ranges::replace(pgn, '\n', ' ');
  EXPECT_THAT(pgn, HasSubstr("60. Qd6,a1 $6 $5 {[%clk 0:01:00]} {Slower by 2 plies. The Duck is at fault. Better was "
                             "Qd6,f7.} (60. Qd6,f7) (60. Qd5,d6) 60... Kf7,a2"));
  EXPECT_THAT(review_as_pgn(review_one(sample_game("whole.pgn4"))), HasSubstr("4. O-O,h6 O-O,a6"));
}

TEST_F(JudgingTurns, ReadsOurOwnExport) {
  for (const auto& [rules, fen, move] : {std::tuple{Rules::duck, "4k3/8/8/8/4*3/8/8/3QK3 b", "Kd8,d7"},
                                         {Rules::orthodox, "2k2k2/7h/8/8/8/8/8/R3K3 w", "Ra8"},
                                         {Rules::orthodox, "4k3/8/8/8/8/8/8/A3K3 w", "Ab3"}}) {
    Game game(variant_of(rules), fen);
    game.play(move);
    const GameReview review = review_one(to_pgn(game.variant(), game.positions()[0], game.turns()));
    ASSERT_EQ(review.error, "");
    EXPECT_EQ(review.positions[0].played, game.turns()[0]);
  }
}

TEST_F(JudgingTurns, NamesStayText) {
  const GameReview review = review_one("[White \"M\xFCller\"]\n[Black \"\"]\n" + sample_game("short.pgn"));
  EXPECT_EQ(nlohmann::json::parse(review_as_json(review))["tags"]["White"], "M\uFFFDller");
  EXPECT_THAT(review_as_text(review_one("\n[White \"\x1b[2J\"] 1. e4")), HasSubstr("Game 1:  [2J - ?"));
}

}  // namespace
}  // namespace ducktb::testing
