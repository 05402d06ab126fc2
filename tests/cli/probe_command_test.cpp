#include <nlohmann/json.hpp>

#include "../support/results_tables.h"
#include "cli_support.h"

namespace ducktb::testing {
namespace {

ProgramResult run_probe(Fields words, std::string_view input = {}) {
  words.insert(words.begin(), {"probe", "--dir", queen_tables()});
  return run_ducktb(words, input);
}

ProgramResult tsv_batch(std::string_view input) { return run_probe({"--format", "tsv"}, input); }

std::string utf16(std::string_view ascii, bool big_endian) {
  std::string wide;
  for (const char c : ascii) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return wide;
}

TEST(ProbeCommand, ShowsBoardVerdictMovesAndMap) {
  const ProgramResult result = run_probe({queen_fen});
  EXPECT_EQ(result.err, "");
  for (const char* part : {"4 . . . . * . . .\n", "White wins in 15 plies (mate in 7). Best move: ", "\nQa4  ",
                           "Duck squares after ", "[+15]"})
    EXPECT_THAT(result.out, HasSubstr(part));
  EXPECT_THAT(run_probe({"8/8/8/8/8/k7/8/K*6 w"}).out, HasSubstr("White loses in 2 plies."));
  EXPECT_THAT(run_probe({queen_fen, "--move", "Kf2"}).out, HasSubstr("Duck squares after Kf2,"));
}

TEST(ProbeCommand, JsonHasEveryMoveAndDuckSquare) {
  const auto json = nlohmann::json::parse(run_probe({queen_fen, "--format", "json", "--line"}).out);
  EXPECT_EQ(json["result"], "win");
  EXPECT_EQ(json["plies"], 15);
  EXPECT_EQ(json["moves"].size(), 1260U / 60);
  EXPECT_EQ(json["duck_map"]["squares"].size(), 60U);
  EXPECT_EQ(json["duck_map"]["squares"][std::string(json["moves"][0]["duck"])]["plies"], 15);
  EXPECT_EQ(json["line"].size(), 15U);
  EXPECT_EQ(json["line"][0], json["best_move"]);
}

TEST(ProbeCommand, TheLineIsPgnAlone) {
  const std::string pgn = run_probe({"--line", "3qk3/8/8/4*3/8/8/8/4K3 b"}).out;
  EXPECT_THAT(pgn, StartsWith("[Event "));
  EXPECT_THAT(pgn, HasSubstr("\n\n1... "));
  EXPECT_THAT(pgn, EndsWith("0-1\n\n"));
}

TEST(ProbeCommand, WarnsExactlyWhenTheClockRunsOut) {
  EXPECT_EQ(run_probe({"4k3/8/8/8/4*3/8/8/3QK3 w - - 85 1"}).err, "");
  EXPECT_THAT(run_probe({"4k3/8/8/8/4*3/8/8/3QK3 w - - 86 1"}).err, HasSubstr("50-move limit"));
  EXPECT_THAT(tsv_batch("4k3/8/8/8/4*3/8/8/3QK3 w - - 86 1\n").err, HasSubstr("50-move limit"));
}

TEST(ProbeCommand, TheVerdictHeedsTheClockAndTheDepthDoesNot) {
  const TempDir dir;
  const auto late = [&](Fields words) {
    words.insert(words.begin(), {"probe", "--dir", dir.path(), "4k3/8/8/8/4*3/8/8/3QK3 w - - 86 1"});
    return run_ducktb(words).out;
  };
  const std::string row = late({"--build", "--format", "tsv"});
  EXPECT_THAT(row, HasSubstr("\twin\t15\t"));
  EXPECT_THAT(late({}), HasSubstr("White may win, but that is not certain"));
  EXPECT_EQ(nlohmann::json::parse(late({"--format", "json"}))["category"], "maybe-win");
  const auto json = nlohmann::json::parse(late({"--build", "--format", "json"}));
  EXPECT_EQ(json["category"], "cursed-win");
  EXPECT_EQ(json["plies"], 15);
  EXPECT_THAT(late({}), HasSubstr("Draw by the 50-move rule"));
  EXPECT_EQ(late({"--format", "tsv"}), row);
}

TEST(ProbeCommand, AMoveHasItsOwnRowAndLine) {
  EXPECT_THAT(run_probe({queen_fen, "--move", "Kf2", "--line"}).out, HasSubstr("\n1. Kf2,"));
  EXPECT_THAT(run_probe({queen_fen, "--format", "tsv", "--move", "Kf2"}).out,
              StartsWith(queen_fen + "\twin\t19\te1f2,"));
  EXPECT_THAT(run_probe({queen_fen, "--format", "tsv", "--move", "Qd8"}).out,
              StartsWith(queen_fen + "\tdraw\t\td1d8,"));
  EXPECT_THAT(run_probe({queen_fen, "--format", "tsv", "--move", "Kf2", "--line"}).out, HasSubstr("a1\te1f2,f2a1 "));
}

TEST(ProbeCommand, AFinishedGameIsALossInNothing) {
  EXPECT_EQ(tsv_batch("1Q6/8/8/8/8/8/2K5/1*6 b\n").out, "1Q6/8/8/8/8/8/2K5/1*6 b - - 0 1\tloss\t0\t\n");
  EXPECT_THAT(run_probe({"1Q6/8/8/8/8/8/2K5/1*6 b"}).out, HasSubstr("White takes the king (1-0)"));
}

TEST(ProbeCommand, NamesAMissingTableOrBuildsIt) {
  const TempDir folder;
  const std::string dir = folder / "mes tables \u00E9";
  expect_one_line_failure(run_ducktb({"probe", queen_fen, "--dir", dir}), 1, "ducktb build KQvK --dir '" + dir + "'");
  const ProgramResult built =
      run_program({"env", "DUCKTB_DIR=" + dir, ducktb_program, "probe", queen_fen, "--build", "--format", "tsv"});
  EXPECT_THAT(built.out, StartsWith(queen_fen + "\twin\t15\t"));
  EXPECT_TRUE(std::filesystem::exists(dir + "/duck/KQvK.h5"));
}

TEST(ProbeBatch, ABadLineDoesNotStopIt) {
  const ProgramResult result = tsv_batch("not a\tboard\n\n# remark\n" + std::string(100000, '8') +
                                         "\n4k3/8/8/8/8/8/8/QQQQK3 w\n4k3/8/8/8/8/8/8/4K3 w\n" + queen_fen);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(
      lines_of(result.out),
      ElementsAre(StartsWith("not a board\terror\t"), HasSubstr("8...\terror\tthe line is longer"),
                  HasSubstr("\terror\tthe table KQQQQvK is missing"),
                  StartsWith("4k3/8/8/8/8/8/8/4K3 w - - 0 1\tdraw\t\te1"), StartsWith(queen_fen + "\twin\t15\t")));
}

TEST(ProbeBatch, ReadsFilesAsWindowsAndSpreadsheetsSaveThem) {
  const std::string plain = queen_fen + '\n' + queen_fen + '\n';
  const std::string expected = tsv_batch(plain).out;
  ASSERT_EQ(lines_of(expected).size(), 2U);
  const std::string crlf = "FEN\r\n" + queen_fen + "\r\n" + queen_fen + "\r\n";
  for (const std::string& input :
       Fields{crlf, "\xEF\xBB\xBF" + crlf, "\xFF\xFE" + utf16(crlf, false), "\xFE\xFF" + utf16(crlf, true),
              utf16(plain, false), queen_fen + '\r' + queen_fen, "```csv\n" + plain + "```\n",
              "sep=;\n\"id\";\"fen\"\n1;\"" + queen_fen + "\"\n;;\n2;" + queen_fen + ";x\n"}) {
    const ProgramResult result = tsv_batch(input);
    EXPECT_EQ(result.out, expected) << input;
    EXPECT_EQ(result.status, 0) << input;
  }
}

TEST(ProbeBatch, FindsTheFenAmongOtherColumns) {
  const std::string board = "4k3/8/8/8/4*3/8/8/3QK3";
  const auto fen_read = [&](std::string form) {
    const std::string row = tsv_batch(form.replace(form.find('@'), 1, board)).out;
    return row.substr(0, row.find('\t'));
  };
  for (const char* form : {"@ b\twin\t15", "@ b - -,12,34", "@,b,-,-,win", "@ b - - 0 1 [0.5]", "@ b - - c9 \"1-0\";"})
    EXPECT_EQ(fen_read(form), board + " b - - 0 1") << form;
  for (const char* form : {"'@ w - - 12 34',note", "7;@ w - - 12 34;1-0", "@,w,-,-,12,34,56", "@ w\t-\t-\t12\t34",
                           "[FEN \"@ w - - 12 34\"]", "@ w - - acd 5; hmvc 12; fmvn 34;", "@ w - - 12 34 | 250 | 1.0"})
    EXPECT_EQ(fen_read(form), board + " w - - 12 34") << form;
  EXPECT_THAT(tsv_batch("4k3/8/8/8/8/8/8/4K2R,w,KQ,-\n" + board + "[b] b\n").out,
              ::testing::AllOf(HasSubstr("castling rights"), HasSubstr("'[' on rank 1")));
}

TEST(ProbeBatch, ReadsFen4OnOneLineOrMany) {
  const std::string margin = "x,x,x,x,x,x,x,x,x,x,x,x,x,x";
  std::string rows = "R-0,1,0,1-0,0,0,0-0,0,0,0-0,0,0,0-0-{'wb':true,'dim':'8x8'}-\n14/\n14/\n" + margin + "/\n";
  for (const std::string row : {"4,yK,3", "8", "8", "8", "4,\u0398,3", "8", "8", "3,rQ,rK,3"})
    rows += "x,x,x," + row + ",x,x,x/\n";
  rows += margin + "/\n" + margin + "/\n" + margin;
  std::string line = rows;
  std::erase(line, '\n');
  const std::string row = tsv_batch(queen_fen).out;
  EXPECT_EQ(tsv_batch(rows + '\n' + line + "\n7,\"" + line + "\",note\n").out, row + row + row);
}

TEST(ProbeBatch, JsonIsOneObjectALine) {
  const Fields lines = lines_of(run_probe({"--format", "json"}, queen_fen + "\n\xFF\"\n").out);
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(nlohmann::json::parse(lines[0])["plies"], 15);
  EXPECT_EQ(nlohmann::json::parse(lines[1])["line_number"], 2);
}

TEST(ProbeBatch, FollowsATableThatIsReplaced) {
  const TempDir dir;
  const char* script = R"(coproc "$0" probe --dir "$1" --format tsv
    for piece in R Q; do
      "$0" build KXvK --piece X=$piece --replace --threads 1 --dir "$1" >&2
      echo '4k3/8/8/8/4*3/8/8/3XK3 w' >&"${COPROC[1]}"; read -r -t 600 answer <&"${COPROC[0]}"; echo "$answer"
    done)";
  EXPECT_THAT(lines_of(run_program({"bash", "-c", script, ducktb_program, dir.path()}).out),
              ElementsAre(::testing::ContainsRegex("\twin\t[23].\t"), HasSubstr("\twin\t15\t")));
}

TEST(ProbeBatch, ResultsTablesLeaveThePliesEmpty) {
  const TempDir dir;
  write_three_men_results(dir.path(), Rules::duck);
  const auto results = [&](const char* format, const std::string& fens) {
    return run_ducktb({"probe", "--metric", "wdl", "--dir", dir.path(), "--format", format}, fens).out;
  };
  EXPECT_THAT(lines_of(results("tsv", queen_fen + "\n4k3/8/8/8/4*3/8/8/3QK3 b\n")),
              ElementsAre(StartsWith(queen_fen + "\twin\t\t"), HasSubstr("\tloss\t\te8")));
  const auto json = nlohmann::json::parse(results("json", queen_fen));
  EXPECT_EQ(json["plies"], nullptr);
  EXPECT_EQ(json["verdict"], "White wins");
}

TEST(ProbeBatch, AnswersBeforeTheInputEnds) {
  const char* script = R"(coproc "$0" probe --dir "$2" --format tsv
                          echo "$1" >&"${COPROC[1]}"; read -r -t 600 answer <&"${COPROC[0]}"; echo "$answer")";
  EXPECT_THAT(run_program({"bash", "-c", script, ducktb_program, queen_fen, queen_tables()}).out,
              HasSubstr("\twin\t15"));
}

}  // namespace
}  // namespace ducktb::testing
