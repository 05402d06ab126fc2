#include <algorithm>
#include <filesystem>

#include "cli_support.h"

namespace ducktb::testing {
namespace {

using ::testing::Contains;
using ::testing::Not;

Fields planned_tables(Arguments words, std::string_view input = {}) {
  const TempDir dir;
  words.insert(words.begin(), {"plan", "--format", "tsv", "--dir", dir.path()});
  const ProgramResult plan = run_ducktb(words, input);
  EXPECT_EQ(plan.status, 0) << plan.err;
  Fields names;
  for (const std::string& line : lines_of(plan.out))
    if (line.starts_with('K')) names.push_back(line.substr(0, line.find('\t')));
  return names;
}

TEST(TableSet, APatternGivesEachTableOnce) {
  EXPECT_EQ(matching_materials({}, "K??vK??").size(), 15U * 16 / 2);
  EXPECT_EQ(matching_materials({}, "k?k?").size(), 15U);
  EXPECT_THAT(matching_materials({}, "KRvKR?"), Contains(Material("KR", "KRP")));
  EXPECT_EQ(planned_tables({"K?vK?", "K??vK", "KRvKQ"}), planned_tables({"--men", "4"}));
}

TEST(TableSet, MaxPawnsLeavesOutAllButWhatANamedTableNeeds) {
  EXPECT_THAT(planned_tables({"K?vK", "--max-pawns", "0"}), ElementsAre("KvK", "KBvK", "KNvK", "KQvK", "KRvK"));
  const Fields tables = planned_tables({"KPPvK", "--men", "4", "--max-pawns", "0"});
  for (const char* name : {"KPPvK", "KQPvK", "KPvK", "KRvKN"}) EXPECT_THAT(tables, Contains(name));
  EXPECT_THAT(tables, Not(Contains("KRvKP")));
}

TEST(TableSet, AListIsReadAsEditorsSaveIt) {
  const TempDir dir;
  const Fields expected = planned_tables({"KQvKR", "KB?vK"});
  const std::string plain = "KQvKR\nKB?vK\n";
  std::string utf16 = "\xff\xfe";
  for (const char letter : plain) utf16 += {letter, '\0'};
  for (const std::string& text : {plain, utf16, std::string("\xef\xbb\xbf# mine\r\n\r\n kr-kq # one\r\n\"KB?vK\"")}) {
    write_file(dir / "list", text);
    EXPECT_EQ(planned_tables({"--list", dir / "list"}), expected);
  }
  write_file(dir / "list", "KQvKR");
  EXPECT_EQ(planned_tables({"--list", dir / "list", "--list", "-"}, "KB?vK"), expected);
}

TEST(TableSet, APathBringsItsRulesMetricAndPieces) {
  const TempDir dir;
  ASSERT_EQ(
      run_ducktb({"build", "KXvK", "--piece", "X=WF", "--rules", "orthodox", "--metric", "dtz", "--dir", dir.path()})
          .status,
      0);
  const ProgramResult plan = run_ducktb({"plan", dir / "orthodox/KXvK.dtz.h5", "--format", "json"});
  for (const char* part : {R"("rules": "orthodox")", R"("metric": "dtz")", R"("material": "KXvK")"})
    EXPECT_THAT(plan.out, HasSubstr(part)) << plan.err;
}

TEST(TableSet, FilesOfAnyNameAreCheckedAndADamagedOneHoldsUpNoOther) {
  const TempDir dir;
  write_file(dir / "KRvK.h5", "not a table");
  std::filesystem::copy_file(queen_tables() + "/duck/KQvK.h5", dir / "download.bin");
  const ProgramResult result = run_ducktb({"verify", "--quick", dir / "KRvK.h5", dir / "download.bin"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("KRvK.h5"));
  EXPECT_THAT(result.out, HasSubstr("KQvK: ok"));

  // A damaged copy must not pass for the sound table beside it.
  std::filesystem::copy_file(dir / "download.bin", dir / "KQvK.h5");
  write_file(dir / "KQvK.old", "not a table");
  expect_one_line_failure(run_ducktb({"verify", "--quick", dir / "KQvK.old"}), 1, "KQvK.old");
  expect_one_line_failure(run_ducktb({"build", dir / "download.bin"}), 2, "under another name");
}

TEST(TableSet, WrongSetsAreRefusedWithTheirCause) {
  const TempDir dir;
  write_file(dir / "bad", "KQvK\n\nKQvKZ\n");
  write_file(dir / "empty", "\n# nothing\n");
  const std::vector<std::pair<Fields, std::string_view>> cases{
      {{"plan"}, "no table is named"},
      {{"plan", "?vK"}, "bad pattern '?vK': White has no king"},
      {{"plan", "K" + std::string(100'000, '?') + "vK"}, "too many men"},
      {{"plan", "KP?vK", "--max-pawns", "0"}, "no table is left"},
      {{"plan", "--list", dir / "bad"}, "bad, line 3: bad material 'KQvKZ'"},
      {{"plan", "--list", dir / "empty"}, "names no table"},
      {{"plan", "--list", dir / "absent"}, "absent"},
      {{"plan", dir.path()}, "is a folder"},
      {{"plan", queen_tables() + "/duck/KQvK.h5", "--metric", "dtz"}, "is a dtm table"}};
  for (const auto& [words, cause] : cases) expect_one_line_failure(run_ducktb(words), 2, cause);
  expect_one_line_failure(run_ducktb({"plan", dir / "KQvK.h5"}), 1, "KQvK.h5");
}

}  // namespace
}  // namespace ducktb::testing
