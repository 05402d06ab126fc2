#include "chess/game.h"

#include "chess/fen_fields.h"
#include "chess_support.h"

namespace ducktb::testing {
namespace {

constexpr const char* four_rooks = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1";

Game game_after(const Variant& variant, std::string_view fen, std::string_view turns) {
  Game game(variant, fen);
  for (const std::string_view turn : words_of(turns, " ")) game.play(turn);
  return game;
}

// The orthodox counts are those that the Chess Programming Wiki publishes under "Perft Results".
TEST(Castling, PerftCountsIt) {
  const auto count_from = [](const Variant& variant, const char* fen, int depth) {
    return perft(variant, parse_game_fen(variant, fen), depth);
  };
  EXPECT_EQ(count_from(duck_chess, "4k3/8/8/8/4*3/8/8/R3K3 w Q", 1), 960U);
  EXPECT_EQ(count_from(orthodox_chess, "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq", 3), 97862U);
  EXPECT_EQ(count_from(orthodox_chess, "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 3), 62379U);
}

TEST(Castling, IsReadAndWrittenInEveryNotation) {
  for (const char* text : {"O-O,h1", "0-0@h1", "e1g1,g1h1", "Ke1-g1,h1"}) {
    const Game game = game_after(duck_chess, four_rooks, text);
    EXPECT_EQ(to_fen(game.position()), "r3k2r/8/8/8/8/8/8/R4RK* b kq - 1 1");
    EXPECT_EQ(to_uci(game.turns()[0]), "e1g1,g1h1");
    EXPECT_EQ(to_san(duck_chess, game.positions()[0], game.turns()[0]), "O-O,h1");
  }
  EXPECT_EQ(to_fen(game_after(orthodox_chess, four_rooks, "Rxh8+ Ke7 O-O-O").position()),
            "r6R/4k3/8/8/8/8/8/2KR4 b - - 2 2");
}

TEST(Castling, SaysWhyItIsIllegal) {
  const auto reason = [](const Variant& variant, const char* turns) {
    return refusal([&] { game_after(variant, four_rooks, turns); });
  };
  EXPECT_THAT(reason(duck_chess, "Rh2,b8 O-O-O,a3"), HasSubstr("Duck is in the way"));
  EXPECT_THAT(reason(duck_chess, "O-O,f1"), HasSubstr("empty square"));
  EXPECT_EQ(reason(duck_chess, "Rd1,a3 O-O-O,a4"), "accepted");
  EXPECT_THAT(reason(orthodox_chess, "Rd1 O-O-O"), HasSubstr("through or into check"));
  EXPECT_THAT(reason(orthodox_chess, "Rh2 Rh7 Rh1 Rh8 O-O"), HasSubstr("right to castle is lost"));
}

TEST(GameHistory, ThePositionAndItsRightsMustComeThreeTimes) {
  const std::string round = "Rh2 Rh7 Rh1 Rh8 ";
  EXPECT_FALSE(game_after(orthodox_chess, four_rooks, round).has_repeated());
  Game game = game_after(orthodox_chess, four_rooks, round + round + "Rh2");
  EXPECT_TRUE(game.has_repeated());
  EXPECT_EQ(game.claim(), Claim::none);
  game.play("Rh7");
  EXPECT_EQ(game.claim(), Claim::repetition);
  EXPECT_FALSE(game.undo(11));
  EXPECT_TRUE(game.undo(1));
  EXPECT_EQ(game.claim(), Claim::none);
}

TEST(GameHistory, TheDucksSquareCounts) {
  const std::string round = "Ka2,d5 Kh7,d4 Ka1,d5 Kh8,d4 ";
  const char* fen = "7k/8/8/8/3*4/8/8/K7 w";
  EXPECT_EQ(game_after(duck_chess, fen, round + round).claim(), Claim::repetition);
  EXPECT_EQ(game_after(duck_chess, fen, round + "Ka2,d5 Kh7,d4 Ka1,d5 Kh8,e4").claim(), Claim::none);
}

TEST(GameHistory, AMateOnTheHundredthPlyStands) {
  const char* fen = "k7/8/1K6/8/8/8/8/7R w - - 99 80";
  EXPECT_EQ(game_after(orthodox_chess, fen, "Rh8").result().value().score, "1-0");
  EXPECT_EQ(game_after(orthodox_chess, fen, "Rh7").claim(), Claim::fifty_moves);
}

}  // namespace
}  // namespace ducktb::testing
