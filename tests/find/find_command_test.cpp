#include <gmock/gmock.h>

#include <algorithm>

#include "../support/run_program.h"
#include "../support/tables.h"

namespace ducktb::testing {
namespace {

using ::testing::HasSubstr;

ProgramResult run_on_three_men(Arguments arguments, std::string_view input = {}) {
  static const std::filesystem::path dir =
      (shared_tables({"KPvK"}, variant_of(Rules::orthodox)), shared_tables({"KPvK"}));
  arguments.insert(arguments.end(), {"--dir", dir});
  return run_ducktb(arguments, input);
}

TEST(FindCommand, GivesTheColumnsOfProbe) {
  const std::string fens = run_on_three_men({"find", "KPvK", "--sample", "200"}).out;
  EXPECT_EQ(std::ranges::count(fens, '\n'), 200);
  const std::string probed = run_on_three_men({"probe", "--format", "tsv"}, fens).out;
  EXPECT_EQ(run_on_three_men({"find", "KPvK", "--sample", "200", "--format", "tsv"}).out, probed);
  const std::string epds = run_on_three_men({"find", "KPvK", "--sample", "200", "--format", "epd"}).out;
  EXPECT_EQ(run_on_three_men({"probe", "--format", "tsv"}, epds).out, probed);
}

TEST(FindCommand, WritesEachFormat) {
  const auto mate_as = [](const char* format) {
    return run_on_three_men({"find", "--on", "Kg6", "--on", "kg8", "--on", "Ra1", "KRvK", "--rules", "orthodox",
                             "--result", "win,draw", "--format", format})
        .out;
  };
  EXPECT_EQ(mate_as("fen"), "6k1/8/6K1/8/8/8/8/R7 w - - 0 1\n");
  EXPECT_EQ(mate_as("epd"), "6k1/8/6K1/8/8/8/8/R7 w - - bm Ra8#; c0 \"win\"; c1 \"1\";\n");
  EXPECT_EQ(mate_as("json"), R"({"fen":"6k1/8/6K1/8/8/8/8/R7 w - - 0 1","result":"win","plies":1,"best_move":"a1a8"})"
                             "\n");
  EXPECT_THAT(mate_as("pgn"), HasSubstr("[FEN \"6k1/8/6K1/8/8/8/8/R7 w - - 0 1\"]\n\n1. Ra8# 1-0\n\n"));
}

TEST(FindCommand, SaysWhenAListIsCutShort) {
  const auto zugzwangs = [](const char* option, const char* number) {
    return run_on_three_men({"find", "KPvK", "--rules", "orthodox", "--zugzwang", option, number});
  };
  const ProgramResult cut = zugzwangs("--limit", "79");
  const ProgramResult whole = zugzwangs("--limit", "80");
  EXPECT_EQ(cut.status, 0);
  EXPECT_EQ(std::ranges::count(cut.out, '\n'), 79);
  EXPECT_TRUE(whole.out.starts_with(cut.out));
  EXPECT_THAT(cut.err, HasSubstr("cut short"));
  EXPECT_EQ(whole.err, "");
  EXPECT_THAT(zugzwangs("--sample", "81").err, HasSubstr("Only 80 positions"));
}

TEST(FindCommand, CountsOverASetAndByPath) {
  EXPECT_EQ(run_on_three_men({"find", "KRvK", "--side", "b", "--result", "loss", "--count"}).out, "201816\n");
  EXPECT_EQ(run_on_three_men({"find", "KvKR", "KQvK", "--on", "r=1-8", "--count"}).out, "499968\n");
  EXPECT_EQ(run_ducktb({"find", DUCKTB_SOURCE_DIR "/tests/data/format-1/duck/KRvK.h5", "--count"}).out, "499968\n");
}

TEST(FindCommand, GivesTheSameFromPackedTables) {
  const TempDir packed;
  ASSERT_EQ(run_on_three_men({"convert", "--men", "3", "--compression", "packed", "--to", packed.path()}).status, 0);
  EXPECT_EQ(run_ducktb({"find", "KRvK", "--count", "--dir", packed.path()}).out, "499968\n");
  for (const char* filter : {"--duck-decides", "--zugzwang"}) {
    const ProgramResult found =
        run_ducktb({"find", "KPvK", filter, "--on", "Pb", "--format", "tsv", "--dir", packed.path()});
    EXPECT_NE(found.out, "") << found.err;
    EXPECT_TRUE(found.out == run_on_three_men({"find", "KPvK", filter, "--on", "Pb", "--format", "tsv"}).out);
  }
}

TEST(FindCommand, GivesResultsWithoutPliesFromResultsTables) {
  const char* dir = DUCKTB_SOURCE_DIR "/tests/data/results-1";
  const auto run_on_results = [dir](Arguments arguments, std::string_view input = {}) {
    arguments.insert(arguments.end(), {"--metric", "wdl", "--dir", dir});
    return run_ducktb(arguments, input);
  };
  for (const char* filter : {"--duck-decides", "--zugzwang"})
    EXPECT_EQ(run_on_results({"find", "KRvK", filter, "--count"}).out,
              run_on_three_men({"find", "KRvK", filter, "--count"}).out);
  const std::string rows = run_on_results({"find", "KRvK", "--sample", "300", "--format", "tsv"}).out;
  EXPECT_THAT(rows, HasSubstr("\twin\t\t"));
  EXPECT_EQ(run_on_results({"probe", "--format", "tsv"}, rows).out, rows);
  EXPECT_THAT(run_on_results({"find", "KRvK", "--plies", "3"}).err, HasSubstr("no plies"));
}

TEST(FindCommand, RefusesBadFiltersBeforeAnyOutput) {
  const std::vector<std::pair<Arguments, std::string>> cases = {{{"--plies", "9-3"}, "write 3-9"},
                                                                {{"--plies", "deep"}, "not a range of plies"},
                                                                {{"--on", "Ki9"}, "not a man and its squares"},
                                                                {{"--on", "K=a1,"}, "not a man and its squares"},
                                                                {{"--on", "ra1"}, "Black has no R"},
                                                                {{"--result", "mate"}, "win|draw|loss"},
                                                                {{"--duck-decides", "--rules", "orthodox"}, "no Duck"},
                                                                {{"--count", "--limit", "3"}, "excludes"},
                                                                {{"--seed", "3"}, "requires --sample"}};
  for (auto [arguments, cause] : cases) {
    arguments.insert(arguments.begin(), {"find", "KRvK"});
    const ProgramResult result = run_on_three_men(arguments);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
  const ProgramResult missing = run_on_three_men({"find", "KRvK", "KQQQvKQ"});
  EXPECT_EQ(missing.status, 1);
  EXPECT_EQ(missing.out, "");
}

}  // namespace
}  // namespace ducktb::testing
