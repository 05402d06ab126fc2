#include <gmock/gmock.h>

#include "../support/run_program.h"
#include "../support/tables.h"
#include "builder/plan/plan.h"
#include "io/table_paths.h"

namespace ducktb::testing {
namespace {

using ::testing::HasSubstr;

ProgramResult write_theory(const TempDir& folder) {
  const std::string script = DUCKTB_SOURCE_DIR "/scripts/endgame-theory";
  return run_program(
      {"python3", "-B", script, "--ducktb", ducktb_program, "--dir", folder.string(), "--sample", "1600"});
}

TEST(TheoryScript, SaysWhatItCoversAndWhereTheGamesDiffer) {
  const TempDir folder;
  EXPECT_THAT(write_theory(folder).err, HasSubstr("has no tables"));
  const auto copy = [&](Rules rules, Metric metric, const std::vector<std::string_view>& names) {
    const std::filesystem::path from = shared_tables(names, variant_of(rules), metric);
    std::filesystem::create_directories(folder / name_of(rules));
    for (const std::string_view name : names) {
      const Material material = Material::parse({}, name);
      std::filesystem::copy(table_path(from, rules, metric, material),
                            table_path(folder.path(), rules, metric, material));
    }
  };
  copy(Rules::duck, Metric::dtm, {"KvK", "KQvK", "KRvK", "KBvK", "KNvK", "KPvK"});
  copy(Rules::duck, Metric::dtz, {"KvK", "KBvK"});
  copy(Rules::orthodox, Metric::dtm, {"KvK", "KRvK", "KNvK"});
  const ProgramResult page = write_theory(folder);
  ASSERT_EQ(page.status, 0) << page.err;
  for (const char* line :
       {"| results and longest wins | all 6 endings of up to three men |", "| the 50-move rule | only KvK and KBvK |",
        "| KPvK | White | 83 | 41 | `", "draws in 0 of the 6 endings, and changes no count in 6.",
        "| KNvK | drawn | won for KN |", "| KRvK | 16 | 23 |"})
    EXPECT_THAT(page.out, HasSubstr(line));
}

// KNvKP, KBvKN and KNvKN have wins of more than 100 plies, but none so long that the rule must spoil it.
TEST(TheoryScript, BoundsWhatTheFiftyMoveRuleChangesWithFourMen) {
  const TempDir folder;
  const std::filesystem::path from = shared_tables({"KNvKP"});
  std::filesystem::create_directories(folder / "duck");
  for (const Material& material : in_build_order(std::vector{Material::parse({}, "KNvKP")}, {}))
    std::filesystem::copy(table_path(from, Rules::duck, Metric::dtm, material), folder / "duck");
  const std::string page = write_theory(folder).out;
  EXPECT_THAT(page, HasSubstr("That leaves 3 endings open."));
}

}  // namespace
}  // namespace ducktb::testing
