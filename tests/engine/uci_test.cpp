#include "../support/results_tables.h"
#include "../support/run_program.h"
#include "chess/game.h"
#include "conversation.h"
#include "io/table_file.h"

namespace ducktb::testing {
namespace {

constexpr const char* uci_chess = "uci\nsetoption name UCI_Variant value chess";

// Lets the engine play both sides, and returns how the game ends.
std::string self_play(Conversation& say, Rules rules, const std::string& fen) {
  Game game(variant_of(rules), fen);
  std::string position = "position fen " + fen + " moves";
  while (!game.result()) {
    const std::string move = say(position + "\ngo").back().substr(std::string_view("bestmove ").size());
    game.play(move);
    position += ' ' + move;
  }
  return game.result()->reason;
}

TEST(Uci, IntroducesItself) {
  Conversation say("");
  const Fields lines = say("uci");
  EXPECT_THAT(lines, Contains(StartsWith("option name UCI_Variant type combo default duck var duck var chess")));
  EXPECT_EQ(lines.back(), "uciok");
  EXPECT_THAT(say("ucinewgame\nisready"), ElementsAre("readyok"));
}

TEST(Uci, MultiPvListsTheBestFirst) {
  Conversation say("uci\nsetoption name MultiPV value 256\nposition fen " + duck_queen_fen);
  const Fields lines = say("go wtime 1000 btime 1000");
  ASSERT_EQ(lines.size(), 21U + 1);
  EXPECT_THAT(lines[0], StartsWith("info depth 15 multipv 1 score mate 7 pv " + lines.back().substr(9)));
  EXPECT_THAT(lines[20], HasSubstr(" multipv 21 "));
  EXPECT_THAT(say("go searchmoves e1f2,f2a1 depth 5").back(), StartsWith("bestmove e1f2,f2"));
}

TEST(Uci, AnInfiniteSearchWaitsForStop) {
  Conversation say("uci\nposition fen " + duck_queen_fen);
  EXPECT_THAT(say("go infinite\nisready"), ElementsAre(StartsWith("info depth 15"), "readyok"));
  EXPECT_THAT(say("stop"), ElementsAre(StartsWith("bestmove ")));
  EXPECT_THAT(say("stop"), IsEmpty());
}

TEST(Uci, AfterAFaultThereIsNoMove) {
  Conversation say("uci");
  const std::string good = "position fen " + duck_queen_fen;
  for (const std::string& bad : Fields{good + " moves d1d2,d2e4", "position fen 8/8 w", "position", "position startpos",
                                       good + std::string(Engine::max_command_bytes, ' ') + "moves d1d2,d2a1",
                                       "setoption name UCI_Variant value shogi\n" + good}) {
    const Fields lines = say(good + '\n' + bad + "\ngo");
    EXPECT_THAT(lines.front(), StartsWith("info string "));
    EXPECT_EQ(lines.back(), "bestmove (none)") << bad.substr(0, 80);
  }
}

TEST(Uci, KeepsADraw) {
  Conversation say(uci_chess);
  EXPECT_THAT(say("position fen 8/8/8/8/8/8/1q6/K6k w\ngo"), ElementsAre(HasSubstr("score cp 0"), "bestmove a1b2"));
  EXPECT_THAT(self_play(say, Rules::orthodox, "8/8/4k3/8/4P3/4K3/8/8 w"),
              ::testing::AnyOf("Stalemate", "50-move rule", "Draw by repetition"));
}

TEST(Uci, ReplaysCastling) {
  Conversation say(uci_chess);
  EXPECT_THAT(say("position fen 8/6k1/8/8/8/8/8/R3K3 w Q - 0 1 moves e1c1 g7g6 d1d6\ngo").back(),
              StartsWith("bestmove g6"));
  EXPECT_THAT(say("position startpos moves e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1 e8g8 f1e1"), IsEmpty());
  EXPECT_THAT(say("position startpos moves e1g1"), ElementsAre(HasSubstr("not free")));
  EXPECT_THAT(say("position fen 3r3k/8/8/8/8/8/8/R3K3 w Q moves e1c1"), ElementsAre(HasSubstr("check")));
  EXPECT_THAT(say("setoption name UCI_Variant value duck\nposition fen 3r3k/8/8/8/8/8/8/R3K3 w Q moves e1c1,c1e1"),
              IsEmpty());
}

TEST(Uci, SkipsUnknownWordsBeforeACommand) {
  Conversation say("");
  EXPECT_EQ(say("hello uci").back(), "uciok");
  EXPECT_THAT(say("joho debug on\nfoo bar isready"), ElementsAre("readyok"));
  EXPECT_THAT(say("x position fen " + duck_queen_fen + "\ny go")[0], HasSubstr("mate 7"));
  EXPECT_THAT(say("foo bar"), ElementsAre("info string unknown command 'foo'"));
}

TEST(Uci, AFinishedGameHasNoMove) {
  Conversation say("uci\nposition fen 1Q6/8/8/8/8/8/2K5/1*6 b");
  EXPECT_THAT(say("go"),
              ElementsAre("info depth 0 score mate 0", HasSubstr("White takes the king"), "bestmove (none)"));
}

TEST(Uci, BuildsTheDtzTableOnlyWhenTheClockMatters) {
  const TempDir dir;
  Conversation say(uci_chess, dir.path(), true);
  const auto at_clock = [&](int clock) {
    return say("position fen 8/8/8/3k4/8/8/8/R3K3 w - - " + std::to_string(clock) + " 100\ngo");
  };
  const auto dtz = table_path(dir.path(), Rules::orthodox, Metric::dtz, {"KR", "K"});
  EXPECT_THAT(at_clock(73), Contains(HasSubstr("score mate 14 ")));
  EXPECT_FALSE(std::filesystem::exists(dtz));
  EXPECT_THAT(at_clock(74), Contains(HasSubstr("score cp 0 ")));
  EXPECT_TRUE(std::filesystem::exists(dtz));
  EXPECT_THAT(at_clock(90), Contains(HasSubstr("score cp 0 ")));
}

TEST(Uci, FollowsACustomPieceThatComesLaterAndIsReplaced) {
  const TempDir dir;
  const auto build = [&](const char* piece) {
    ASSERT_EQ(
        run_ducktb({"build", "KXvK", "--piece", piece, "--replace", "--threads", "1", "--dir", dir.path()}).status, 0);
  };
  const std::string position = "position fen 4k3/8/8/8/4*3/8/8/3XK3 w";
  Conversation say("uci", dir.path());
  EXPECT_THAT(say(position), ElementsAre(HasSubstr("unknown piece X")));
  build("X=R");
  const Fields as_rook = say(position + "\ngo");
  EXPECT_EQ(as_rook, Conversation("uci")("position fen 4k3/8/8/8/4*3/8/8/3RK3 w\ngo"));
  build("X=Q");
  EXPECT_THAT(say("go")[0], HasSubstr("score mate 7 "));
}

TEST(Uci, PlaysByResultsTablesAlone) {
  const TempDir dir;
  write_three_men_results(dir.path(), Rules::orthodox);
  Conversation say(uci_chess, dir.path());
  // A pawn move would let the black king take the opposition.
  const Fields lines = say("position fen 8/8/4k3/8/8/4K3/4P3/8 w\ngo");
  EXPECT_THAT(lines, ElementsAre(HasSubstr("no depths"), HasSubstr("score cp 19"), StartsWith("bestmove e3")));
  EXPECT_EQ(say("position fen k7/8/1K6/8/8/8/8/7R w\ngo").back(), "bestmove h1h8");
}

TEST(Uci, PlaysByDtzWhenTheFastestWinComesTooLate) {
  // The fastest win starts with a king move, which would be the hundredth ply without a pawn move.
  const std::string fen = "8/8/8/8/5k2/2K5/1P6/8 w - - 99 1";
  const TempDir dir;
  const auto lend_tables = [&](Metric metric) {
    const auto shared = shared_tables({"KPvK"}, variant_of(Rules::orthodox), metric);
    for (const Material& material : standard_materials(3)) {
      const auto link = table_path(dir.path(), Rules::orthodox, metric, material);
      std::filesystem::create_directories(link.parent_path());
      std::filesystem::create_symlink(table_path(shared, Rules::orthodox, metric, material), link);
    }
  };
  lend_tables(Metric::dtm);
  Conversation say(uci_chess, dir.path());
  EXPECT_EQ(self_play(say, Rules::orthodox, fen), "White mates");
  const Fields open = say("position fen 8/8/8/3k4/8/8/8/R3K3 w - - 90 100\ngo");
  EXPECT_THAT(open, ElementsAre(HasSubstr("maybe-win"), HasSubstr("score cp 100 "), StartsWith("bestmove a1")));

  lend_tables(Metric::dtz);
  // The loser, in turn, takes the draw that the rule offers.
  EXPECT_THAT(say("position fen 8/8/8/4k3/8/8/8/KR6 b - - 90 1\ngo")[0], HasSubstr("score cp 0"));
  EXPECT_EQ(self_play(say, Rules::orthodox, fen), "White mates");
}

}  // namespace
}  // namespace ducktb::testing
