#include "cli/arguments.h"
#include "cli_support.h"

namespace ducktb::testing {
namespace {

TEST(CommandLine, WrongUseGetsOneLineAndStatus2) {
  const std::vector<std::pair<Fields, std::string_view>> cases{
      {{"prove"}, "'prove' is not a command"},
      {{"--dir", "x", "probe"}, "options follow the command"},
      {{"probe", "--colour"}, "--colour"},
      {{"probe", "--rules", "goose"}, "duck|orthodox"},
      {{"probe", "--threads", "0"}, "--threads"},
      {{"probe", "--memory", "lots"}, "not a size"},
      {{"probe", "--piece", "X=pR"}, "cannon"},
      {{"probe", "--dir"}, "--dir"},
      {{"probe", queen_fen, queen_fen}, "one FEN"},
      {{"probe", "4k3/8/*7/8/*7/8/8/4K3 w"}, "two Ducks"},
      {{"probe", "4k3/pppp4/8/8/8/8/PPPP4/4K3 w"}, "too many men"},
      {{"perft", queen_fen}, "a FEN and a depth"},
      {{"perft", queen_fen, "99"}, "from 0 to 5"},
      {{"build", "KQvKZ"}, "unknown piece Z"}};
  for (const auto& [words, cause] : cases) expect_one_line_failure(run_ducktb(words), 2, cause);
}

TEST(CommandLine, HelpAndVersionGoToStandardOutput) {
  EXPECT_THAT(run_ducktb({"--version"}).out, StartsWith("ducktb 1."));
  const ProgramResult help = run_ducktb({"probe", "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--line"));
}

TEST(CommandLine, SizesArePowersOf1024) {
  for (std::string text : {"16G", "16GB", "16GiB", "16g", " 16 gb ", "16384M", "17179869184", "0.015625T"}) {
    EXPECT_EQ(size_in_bytes()(text), "") << text;
    EXPECT_EQ(text, "17179869184");
  }
  for (const std::string text : {"", "G", "0", "-1G", "16X", "1,5G", "16GG", "nan", "infG", "99999999P"})
    EXPECT_THAT(size_in_bytes()(text), HasSubstr("is not a size")) << text;
}

TEST(CommandLine, TimesAreReadAsPeopleWriteThem) {
  for (std::string text : {"5400", "5400s", "90m", "90 min", "1.5H", "1:30:00"}) {
    EXPECT_EQ(time_in_seconds()(text), "") << text;
    EXPECT_EQ(std::stod(text), 5400);
  }
  for (const std::string text : {"", "soon", "-1", "1:30", "1:75:00", "5 years", "nan", "inf", "99999999999d"})
    EXPECT_THAT(time_in_seconds()(text), HasSubstr("is not a time")) << text;
}

TEST(CommandLine, PerftEndsWithTheNumberAlone) {
  EXPECT_THAT(run_ducktb({"perft", queen_fen, "2"}).out, EndsWith("\n371940\n"));
  EXPECT_EQ(run_ducktb({"perft", queen_fen, "0"}).out, "1\n");
  const Fields unquoted{"perft", "7k/8/8/8/8/8/8/KX6", "w", "-", "-", "1", "--rules", "orthodox", "--piece", "X=fW"};
  EXPECT_THAT(run_ducktb(unquoted).out, EndsWith("b1b2: 1\n3\n"));
}

TEST(CommandLine, AFullOutputIsAFailure) {
  const ProgramResult result = run_program({"sh", "-c", R"("$0" perft "$1" 1 >/dev/full)", ducktb_program, queen_fen});
  expect_one_line_failure(result, 1, "No space left");
}

TEST(CommandLine, AClosedPipeEndsAnEndlessBatch) {
  const char* script = R"(yes "$1" 2>/dev/null | "$0" probe --dir "$2" | true; exit "${PIPESTATUS[1]}")";
  expect_one_line_failure(run_program({"bash", "-c", script, ducktb_program, queen_fen, queen_tables()}), 1,
                          "Broken pipe");
}

}  // namespace
}  // namespace ducktb::testing
