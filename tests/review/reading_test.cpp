#include "chess/fen.h"
#include "reviewing.h"

namespace ducktb::testing {
namespace {

using ::testing::HasSubstr;

class ReadingGames : public Reviewing {
 protected:
  // Where the game ends, or its error.
  static std::string end_of(const GameReview& review) {
    return review.error.empty() ? to_fen(review.positions.back().position) : review.error;
  }
  std::string end_of(std::string_view text) const { return end_of(review_one(text)); }

  const std::string short_start = "4k3/8/8/8/4*3/8/8/3QK3 w - - 0 1";
  const std::string short_end = "3k4/3*4/3Q4/8/8/8/8/4K3 w - - 2 2";
};

TEST_F(ReadingGames, BothSitesFormsGiveTheSamePositions) {
  EXPECT_EQ(end_of(sample_game("short.pgn")), short_end);
  EXPECT_EQ(end_of(sample_game("short.pgn4")), short_end);
  const GameReview pgn = review_one(sample_game("whole.pgn"));
  const GameReview pgn4 = review_one(sample_game("whole.pgn4"));
  ASSERT_EQ(pgn.positions.size(), 112) << pgn.error;
  ASSERT_EQ(pgn4.positions.size(), 112) << pgn4.error;
  for (std::size_t ply = 0; ply < 112; ++ply) EXPECT_EQ(pgn.positions[ply].played, pgn4.positions[ply].played);
  for (const Fields& row : data_rows("games/whole.tsv"))
    EXPECT_EQ(to_fen(pgn4.positions[std::stoul(row[0])].position), row[1]);
}

TEST_F(ReadingGames, NotesAndNumbersChangeNothing) {
  for (const char* moves :
       {"1.Qd6,f7 1...Kd8,d7", "Qd6@f7 Kd8@d7 1-0", "d1d6,d6f7 e8d8,d8d7 *", "1 Qd6, f7 Kd8 ,d7 \u00BD-\u00BD",
        "{a\n[%clk 0:03:00]\n\n(b} 1. Qd6,f7!? $14 +- { [%clk 0:02:59] } 1\u2026 Kd8,d7$2{ 1-0 }*",
        "1. Qd6,f7(1. Qd7,a1 {)} (1. Qd8,a1 *) 1... Kxd7,b1) ; Kf8,a1 {\n%Ke7,a1\n1...\u00A0Kd8,d7 * {the end}"})
    EXPECT_EQ(end_of(game_from(short_start, moves)), short_end) << moves;
}

TEST_F(ReadingGames, FilesMayBeSavedInAnyWay) {
  std::string windows = "\uFEFFMy games of 2024\r\n\r\n";
  for (const char c : sample_game("short.pgn4"))
    windows += c == '\n' ? " \r\n" : c == '/' ? "/\r\n" : std::string(1, c);
  EXPECT_EQ(end_of(windows), short_end);
  std::string wide = "\xFF\xFE";
  for (const char c : sample_game("short.pgn")) wide += {c, '\0'};
  EXPECT_EQ(end_of(wide), short_end);
  EXPECT_THROW(review_all("\x1f\x8b\x08"), InputError);
  EXPECT_THAT(end_of(short_start), HasSubstr("a position, not a game"));
}

TEST_F(ReadingGames, TagsKeepTheirText) {
  const GameReview review = review_one(R"([White "a \"b\" \\ c"] [black "d "e" [f]"]
[Site "C:\"]
1. e4 *)");
  EXPECT_EQ(review.written.tag("white"), R"(a "b" \ c)");
  EXPECT_EQ(review.written.tag("black"), R"(d "e" [f])");
  EXPECT_EQ(review.written.tag("site"), R"(C:\)");
}

TEST_F(ReadingGames, EachGameHasItsOwnRules) {
  EXPECT_EQ(end_of("1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 O-O"),
            "rnbq1rk1/pppp1ppp/5n2/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQ1RK1 w - - 6 5");
  EXPECT_EQ(end_of("1. e4,e6"), "rnbqkbnr/pppppppp/4*3/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
  EXPECT_THAT(end_of("[Variant \"Atomic\"]\n1. e4 *"), HasSubstr("Atomic"));
  EXPECT_THAT(end_of("[RuleVariants \"KotH\"]\n1. h5-h7"), HasSubstr("KotH"));
  EXPECT_THAT(review_one("[RuleVariants \"DuckChess Fatal\"]\n1. h5-h7\u0398-h9").warning, HasSubstr("Fatal"));
}

TEST_F(ReadingGames, ChessComsSignsAreUnderstood) {
  const std::string tags = "[Variant \"FFA\"]\n[StartFen4 \"2PC\"]\n";
  EXPECT_EQ(review_one(tags + "1. h5-h7&\u0398-h9 .. R").result, "1-0");
  const GameReview capture = review_one(
      tags + "1. h5-h7\u0398-d6 .. i10-i9\u0398d6-e6\n2. Qg4-k8+\u0398e6-d6 .. d10-d9\u0398d6-e6\n3. Qk8xKh11# .. P");
  EXPECT_EQ(capture.error, "");
  EXPECT_EQ(capture.result, "1-0");
  EXPECT_EQ(end_of("[StartFen4 \"2PC\"][FEN \"1r2k3/P7/8/8/8/8/8/4K3 w\"] 1. d10xRe11=N\u0398-d4"),
            "1N2k3/8/8/8/8/8/8/*3K3 b - - 0 1");
  EXPECT_EQ(end_of(tags + "1. h5-h7\u0398-h9 .. P 2. h7-h8\u0398h9-d6"), "illegal move 1... P: a side may not pass");
  EXPECT_THAT(end_of(tags + "1. h2-h4\u0398-h9"), HasSubstr("1. h2-h4\u0398-h9: chess.com's squares"));
  EXPECT_THAT(end_of(tags + "1. h5-h7?-h9"), HasSubstr("UTF-8"));
}

TEST_F(ReadingGames, ABadGameDoesNotSpoilTheNext) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {game_from(short_start, "1. Qd6,f7 Kf7,a1 2. Qd7,a2 *"), "illegal move 1... Kf7,a1: the Duck is in the way"},
      {game_from(short_start, "1. Qd6,f7 { never closed *"), "comment that begins on line 3"},
      {game_from(short_start, "1. Qd6,f7 (1. Qd7,a1 *"), "variation is not closed"},
      {game_from(short_start, "1. Qd6,f7 ) *"), "closes no variation"},
      {game_from("8/8 w", "1. Qd6,f7 *"), "FEN"},
      {"[Event \"open\n[Site \"?\"]\n1. e4 *\n", "tag on line 1"},
      {"[Event \"?\"]\n1. e4 " + std::string(GameReader::most_line_bytes, ' ') + "e5 *\n", "longer than 1 MiB"}};
  for (const auto& [bad, reason] : cases) {
    const std::vector<GameReview> reviews = review_all(bad + '\n' + sample_game("short.pgn"));
    ASSERT_EQ(reviews.size(), 2) << reason;
    EXPECT_THAT(reviews[0].error, HasSubstr(reason));
    if (!reviews[0].positions.empty()) {
      EXPECT_EQ(review_one(review_as_pgn(reviews[0])).error, "") << reason;
    }
    EXPECT_EQ(end_of(reviews[1]), short_end) << reason;
  }
}

TEST_F(ReadingGames, GamesNeedNoResultAndNoMoves) {
  const std::string text = "[Event \"a\"]\n\n[Event \"b\"]\n1. e4\n[Event \"c\"]\n1. d4 1-0 1. c4 c5 0-1";
  std::vector<std::string> found;
  for (const GameReview& review : review_all(text))
    found.push_back(fmt::format("{} {}", review.positions.size() - 1, review.result));
  EXPECT_THAT(found, ::testing::ElementsAre("0 *", "1 *", "1 1-0", "2 0-1"));
}

}  // namespace
}  // namespace ducktb::testing
