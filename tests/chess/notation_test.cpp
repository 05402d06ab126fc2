#include "chess_support.h"

namespace ducktb::testing {
namespace {

constexpr const char* promoting = "8/4P3/8/7k/*7/8/3P4/K7 w";

std::string san_of(const Variant& variant, std::string_view fen, std::string_view text) {
  const Position position = parse_fen(variant, fen);
  return to_san(variant, position, parse_turn(variant, position, text));
}

TEST(Notation, EveryFormNamesTheSameTurn) {
  const Position position = parse_fen(duck_chess, promoting);
  for (const char* text : {"e7e8q,e8e7", "e7e8,e8e7q", "e8=Q,e7", "e8Q@e7", "e7-e8=Q!, e7", "e7e8q,a4e7"}) {
    const Turn turn = parse_turn(duck_chess, position, text);
    EXPECT_EQ(to_uci(turn), "e7e8q,e8e7");
    EXPECT_EQ(to_xboard(turn), "e7e8,e8e7q");
    EXPECT_EQ(to_san(duck_chess, position, turn), "e8=Q,e7");
  }
}

TEST(Notation, AKingCaptureNeedsNoDuckLeg) {
  EXPECT_EQ(san_of(duck_chess, "k7/8/8/8/8/8/8/R6K w", "a1a8"), "Rxa8,a1");
  EXPECT_EQ(san_of(duck_chess, "k7/8/8/8/8/8/8/R6K w", "a1a8,a8c3"), "Rxa8,c3");
}

TEST(Notation, SanSaysNoMoreThanItMust) {
  const char* queens = "8/7k/8/8/8/Q7/8/Q1Q3K1 w";
  EXPECT_EQ(san_of(orthodox_chess, queens, "a1b2"), "Qa1b2");
  EXPECT_EQ(san_of(orthodox_chess, queens, "a3b2"), "Q3b2");
  EXPECT_EQ(san_of(orthodox_chess, queens, "c1b2"), "Qcb2");
  EXPECT_EQ(san_of(orthodox_chess, queens, "a3e7"), "Qe7+");
  EXPECT_EQ(san_of(orthodox_chess, "k7/8/1K6/8/8/8/8/7R w", "h1h8"), "Rh8#");
  EXPECT_EQ(san_of(orthodox_chess, "4k3/8/8/8/7K/8/3h4/8 b", "d2c1k"), "Hc1=K");
}

TEST(Notation, SaysWhyATurnIsIllegal) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"d4", "Duck must move"},          {"d4,a4", "may not stay"},      {"d4,d4", "empty square"},
      {"d2d4,h1h2", "must start on d4"}, {"d5,d2", "no such move"},      {"e8,e7", "one of QRBN"},
      {"e8=K,e7", "one of QRBN"},        {"d4=Q,d2", "not a promotion"}, {"", "write a turn"},
      {"d4,d2,d3", "write a turn"}};
  for (const auto& each : cases)
    EXPECT_THAT(refusal([&] { san_of(duck_chess, promoting, each.first); }), HasSubstr(each.second));
  EXPECT_THAT(refusal([] { san_of(duck_chess, "k7/8/*7/8/8/8/8/R6K w", "a1a8"); }), HasSubstr("Duck is in the way"));
  EXPECT_THAT(refusal([] { san_of(orthodox_chess, "1r5k/8/8/8/8/8/8/K7 w", "Kb1"); }), HasSubstr("in check"));
  EXPECT_THAT(refusal([] { san_of(orthodox_chess, "7k/8/8/8/8/8/R3R3/K7 w", "Rc2"); }), HasSubstr("two men"));
}

TEST(Notation, PgnStartsWithEitherSide) {
  const Position start = parse_fen(duck_chess, "k7/8/8/8/8/8/8/1R5K b - - 3 9");
  const Turn first = parse_turn(duck_chess, start, "Kb8,a1");
  const std::vector<Turn> turns{first, parse_turn(duck_chess, play(duck_chess, start, first), "Rxb8")};
  const std::string pgn = to_pgn(duck_chess, start, turns);
  EXPECT_THAT(pgn, HasSubstr("[Result \"1-0\"]\n[Variant \"Duck\"]"));
  EXPECT_THAT(pgn, HasSubstr("[FEN \"k7/8/8/8/8/8/8/1R5K b - - 3 9\"]\n\n9... Kb8,a1 10. Rxb8,b1 1-0\n"));
}

TEST(Notation, SpartanPgnHasItsTagAndNoCheckMarks) {
  const auto pgn_of = [](const char* fen) {
    const Position start = parse_fen(orthodox_chess, fen);
    return to_pgn(orthodox_chess, start, std::vector{parse_turn(orthodox_chess, start, "h8h1")});
  };
  EXPECT_THAT(pgn_of("7g/8/8/8/8/1k6/8/K7 b"), ::testing::AllOf(HasSubstr("\"Spartan\""), HasSubstr(" Gh1 0-1")));
  EXPECT_THAT(pgn_of("k6r/8/8/8/8/1k6/8/K7 b"), ::testing::AllOf(HasSubstr("\"Spartan\""), HasSubstr(" Rh1 0-1")));
  EXPECT_THAT(pgn_of("7r/8/8/8/8/1k6/8/K7 b"), ::testing::AllOf(HasSubstr("\"Standard\""), HasSubstr(" Rh1# 0-1")));
  EXPECT_THAT(pgn_of("7r/8/Y7/8/8/1k6/8/K7 b"), HasSubstr("\"Fairy\""));
}

TEST(Notation, StalemateWinsOnlyUnderDuckRules) {
  EXPECT_EQ(game_result(duck_chess, parse_fen(duck_chess, "K*6/PP6/8/8/8/8/8/7k w")), "1-0");
  EXPECT_EQ(game_result(orthodox_chess, parse_fen(orthodox_chess, "k7/2Q5/8/8/8/8/8/7K b")), "1/2-1/2");
}

}  // namespace
}  // namespace ducktb::testing
