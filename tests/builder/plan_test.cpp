#include "builder/plan/plan.h"

#include <gtest/gtest.h>

#include "../support/builds.h"
#include "builder/plan/shortage.h"

namespace ducktb::testing {
namespace {

Plan plan_for(std::string_view name, const TempDir& dir, Rules rules = Rules::duck) {
  BuildOptions options;
  options.dir = dir.path();
  options.variant.rules = rules;
  return make_plan(std::vector{Material::parse(options.variant, name)}, settled(options));
}

TEST(Plan, ListsEachTableOnceAfterAllThatItNeeds) {
  const TempDir dir;
  const Plan plan = plan_for("KPvKP", dir);
  ASSERT_EQ(plan.size(), 1U + 5 + 15);  // K v K, K and one man v K, and each pair of the five men
  EXPECT_EQ(plan.back().material.name(), "KPvKP");
  for (std::size_t place = 0; place < plan.size(); ++place)
    for (const std::size_t successor : plan[place].successors) EXPECT_LT(successor, place);
}

TEST(Plan, PutsAHopliteAfterTheKingThatItMayBecome) {
  const TempDir dir;
  const Plan plan = plan_for("KHvK", dir, Rules::orthodox);
  EXPECT_EQ(plan.back().material.name(), "KHvK");
  EXPECT_EQ(std::ranges::count(plan, Material("KK", "K"), &PlannedTable::material), 1);
}

TEST(Plan, CountsSevenMenIn64Bits) {
  const TempDir dir;
  const Needs needs = plan_for("KQRBvKRN", dir).back().needs;
  EXPECT_EQ(needs.entries, std::uint64_t{2} * 462 << 30);
  EXPECT_GT(needs.memory, needs.entries / 8);
  EXPECT_LT(needs.least_memory, needs.memory);
}

TEST(Plan, ChangesNothingOnDisk) {
  const TempDir dir;
  const ProgramResult plan = run_ducktb({"plan", "--men", "3", "--dir", dir / "new", "--format", "tsv"});
  EXPECT_TRUE(mentions(plan.out, "\nKQvK\tmissing\t59136\t")) << plan.out;
  EXPECT_TRUE(mentions(plan.out, "\tKBvK,KNvK,KQvK,KRvK,KvK\n") || mentions(plan.out, "\tKvK,KBvK,KNvK,KQvK,KRvK\n"));
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
}

TEST(Plan, FileSizesOfFourMenAreWithinAQuarterOverASet) {
  const TempDir dir;
  const std::filesystem::path tables = shared_tables({"KQvKR", "KRvKN", "KBNvK"});
  double planned = 0;
  double written = 0;
  for (const char* name : {"KQvKR", "KRvKN", "KBNvK"}) {
    planned += static_cast<double>(plan_for(name, dir).back().needs.file);
    written += static_cast<double>(std::filesystem::file_size(tables / "duck" / (std::string(name) + ".h5")));
  }
  EXPECT_NEAR(planned / written, 1, 0.25);
}

TEST(Budget, TheLeastThatARefusalNamesIsKeptAndGivesTheSameBytes) {
  for (const auto& [name, rules] :
       {std::pair{"KQvKR", Rules::duck}, {"KRvKP", Rules::duck}, {"KPvK", Rules::orthodox}}) {
    const Rebuild rebuild(name, variant_of(rules));
    const ProgramResult refused = run_program(rebuild.command({"--threads", "2", "--memory", "1M"}));
    ASSERT_EQ(refused.status, 1);
    ASSERT_EQ(std::ranges::count(refused.err, '\n'), 1) << refused.err;
    const std::uint64_t least = std::stoull(refused.err.substr(refused.err.rfind(' ')));
    EXPECT_EQ(run_program(rebuild.command({"--threads", "2", "--memory", std::to_string(least - 1) + "M"})).status, 1);

    const ProgramResult tight =
        run_program(rebuild.command({"--threads", "2", "--memory", std::to_string(least) + "M", "--format", "json"}));
    ASSERT_TRUE(rebuild.is_right()) << tight.err;
#ifndef DUCKTB_SANITIZED
    const std::uint64_t peak = std::stoull(tight.out.substr(tight.out.find(':', tight.out.find("peak_memory")) + 1));
    EXPECT_LE(peak, (least << 20) * 11 / 10) << name;
#endif
  }
}

TEST(Budget, SevenMenAreRefusedAtOnceForWantOfDisk) {
  const TempDir dir;
  if (std::filesystem::space(dir.path()).available > std::uint64_t{1} << 46) GTEST_SKIP() << "they might fit here";
  BuildOptions options;
  options.dir = dir.path();
  options.threads = 1;
  options.memory = std::uint64_t{1} << 50;
  const Plan plan = make_plan(std::vector{Material("KRPP", "KRP")}, options);
  EXPECT_EQ(find_shortage(plan, options, free_disk_for(options)).of, "disk");
}

}  // namespace
}  // namespace ducktb::testing
