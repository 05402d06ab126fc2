#include "../support/run_program.h"
#include "conversation.h"
#include "engine/xboard_betza.h"

namespace ducktb::testing {
namespace {

using ::testing::MatchesRegex;

std::string duck_game(const std::string& fen) { return "xboard\nnew\nvariant duck\nforce\nsetboard " + fen; }

TEST(XBoard, TheProgramAnswersAGreetingAndQuits) {
  const ProgramResult result = run_ducktb({"engine"}, "hello\r\nxboard\r\nprotover 2\r\nping 7\r\nquit\r\nping 8\r\n");
  EXPECT_EQ(result.status, 0);
  const Fields lines = lines_of(result.out);
  EXPECT_THAT(lines.front(), HasSubstr("say xboard or uci first"));
  EXPECT_THAT(lines, Contains(HasSubstr("variants=\"normal,duck,spartan,egt-D\"")));
  EXPECT_THAT(lines, Contains(HasSubstr("option=\"piece -combo *Q /// R /// B /// N")));
  EXPECT_THAT(Fields(lines.end() - 2, lines.end()), ElementsAre("feature done=1", "pong 7"));
}

TEST(XBoard, PlaysItselfToTheKingsCaptureInThePromisedPlies) {
  Conversation say(duck_game(duck_queen_fen) + "\npost");
  EXPECT_THAT(say("go"), ElementsAre(StartsWith("15 100007 "), MatchesRegex("move ....,"), MatchesRegex("move ....")));
  EXPECT_THAT(say("go")[0], StartsWith("14 -100006 "));
  for (int plies = 13; plies > 1; --plies) EXPECT_THAT(say("go")[0], StartsWith(std::to_string(plies) + ' '));
  EXPECT_EQ(say("go").back(), "1-0 {White takes the king}");
  EXPECT_THAT(say("go"), ElementsAre("1-0 {White takes the king}"));
}

TEST(XBoard, ThePromotionLetterComesLast) {
  Conversation say(duck_game("8/4P3/8/8/8/k7/8/7K w"));
  EXPECT_THAT(say("go"), ElementsAre("move e7e8,", MatchesRegex("move e8..q")));
  EXPECT_THAT(say("force\nundo\nplayother\nusermove e7e8,e8e7r"),
              ElementsAre(StartsWith("move a3"), StartsWith("move ")));
}

TEST(XBoard, AnIllegalMoveChangesNothing) {
  Conversation say(duck_game(duck_queen_fen));
  const Fields hint = say("hint");
  ASSERT_THAT(hint, ElementsAre(StartsWith("Hint: ")));
  EXPECT_THAT(say("usermove d1d2,d2e4"), ElementsAre("Illegal move (the Duck may not stay where it is): d1d2,d2e4"));
  for (const char* move : {"usermove d1d2", "usermove d1e3,e3a1", "usermove", "e8e7,e7a1"})
    EXPECT_THAT(say(move), ElementsAre(StartsWith("Illegal move ("))) << move;
  EXPECT_EQ(say("hint"), hint);
}

TEST(XBoard, AnalysisFollowsMovesAndTakeBacks) {
  Conversation say(duck_game(duck_queen_fen));
  const Fields start = say("analyze");
  ASSERT_THAT(start, ElementsAre(StartsWith("15 100007 ")));
  const Fields after_one = say("usermove d1d2,d2a1");
  ASSERT_THAT(after_one, ElementsAre(HasSubstr(" -1000")));
  say("usermove e8e7,e7a2");
  EXPECT_EQ(say("undo"), after_one);
  say("usermove e8e7,e7a2");
  EXPECT_EQ(say("remove"), start);
  EXPECT_THAT(say("undo"), ElementsAre("Error (no move to take back): undo"));
  EXPECT_EQ(say("option MultiPV=3").size(), 3U);
  EXPECT_THAT(say("exit\nusermove d1d2,d2a1"), IsEmpty());
}

TEST(XBoard, SetsUpTheChosenEndingAndBuildsItWhenAskedToThink) {
  const TempDir dir;
  Conversation say("xboard\noption piece=R", dir.path(), true);
  EXPECT_THAT(say("new\nvariant egt-D"), ElementsAre(HasSubstr(") 8x8+0_duck 4k3/8/8/8/8/8/8/3RK3 w")));
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
  const Fields answers = say("usermove d1d7,d7d8");
  EXPECT_THAT(answers, Contains("# building the table KRvK"));
  EXPECT_THAT(answers, Contains("move e8d7,"));
  EXPECT_THAT(say("option piece=L\nnew\nvariant egt-D"), ElementsAre(HasSubstr("3LK3"), "piece L& FAsmW"));
}

TEST(XBoard, KnowsThePiecesOfTheTablesAtHand) {
  const std::string dir = shared_tables({"KXvK"}, variant_of(Rules::orthodox, {"X=FAmW"}));
  const char* game = "xboard\nnew\nsetboard 7k/8/8/8/8/8/8/KX6 w\ngo\n";
  EXPECT_THAT(run_ducktb({"engine", "--dir", dir}, game).out, StartsWith("move "));
}

TEST(XBoard, GetsBetzaThatItReadsAsWeDo) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"NN", "N0"},      {"WW", "R"},      {"FAmW", "FAmW"},   {"cmR4", "W4"},      {"ncfD", "fcnD"},
      {"fK", "fWflfrF"}, {"ffN", "lfrfN"}, {"mRcW2", "mRcW2"}, {"mnfH", "fafafmW"}, {"nGG", "afafFafafafafafF"}};
  for (const auto& [ours, theirs] : cases) {
    const PieceType piece('X', ours);
    EXPECT_EQ(betza_for_xboard(piece), theirs);
    if (theirs.find('a') != std::string::npos) continue;
    EXPECT_TRUE(same_moves(piece, PieceType('X', theirs))) << ours;
  }
}

TEST(XBoard, ClaimsResults) {
  Conversation say("xboard\nnew\nforce");
  EXPECT_THAT(say("setboard k7/8/1K6/8/8/8/8/7R w\ngo"), ElementsAre("move h1h8", "1-0 {White mates}"));
  EXPECT_THAT(say("force\nsetboard k7/8/1K6/8/8/8/8/2Q5 w\nc1c7"), ElementsAre("1/2-1/2 {Stalemate}"));
  EXPECT_EQ(say("setboard 4k3/8/8/8/8/8/8/R3K3 w - - 99 80\ngo").back(), "1/2-1/2 {50-move rule}");
  const std::string there_and_back = "\na1a2\ne8e7\na2a1\ne7e8";
  EXPECT_THAT(say("force\nsetboard 4k3/8/8/8/8/8/8/R3K3 w" + there_and_back + there_and_back + "\ngo"),
              ElementsAre("1/2-1/2 {Draw by repetition}"));
  EXPECT_THAT(say(duck_game("K*6/PP6/8/8/8/8/8/7k w") + "\ngo"), ElementsAre("1-0 {White has no move, and wins}"));
}

TEST(XBoard, NeverInventsAMove) {
  Conversation say("xboard\nnew");
  EXPECT_THAT(say("usermove e2e4"), ElementsAre(StartsWith("tellusererror No move from the tables: too many men")));
  EXPECT_THAT(say("setboard 4k3/8/8/8/8/8/8/QQQQK3 w\ngo"), ElementsAre(HasSubstr(" build KQQQQvK")));
  EXPECT_THAT(say("setboard 4k3/8/8/8/8/8/8/R3K3 w Q\ngo"), ElementsAre(HasSubstr("castling rights")));
  EXPECT_THAT(say("setboard 8/8 w\ngo"), ElementsAre(HasSubstr("Illegal position"), HasSubstr("no legal position")));
  EXPECT_THAT(say("variant shogi\nfly"), ElementsAre(HasSubstr("not a variant"), "Error (unknown command): fly"));
}

TEST(XBoard, FollowsSpartanKings) {
  Conversation say("xboard\nnew\nvariant spartan\nforce");
  EXPECT_THAT(say("e2e4\na7c5"), IsEmpty());
  EXPECT_THAT(say("setboard 2k2k2/8/8/8/8/8/8/2R1K3 b\nf8f7\nc1c8"), IsEmpty());
  EXPECT_THAT(say("go"), ElementsAre(StartsWith("move f7")));
}

}  // namespace
}  // namespace ducktb::testing
