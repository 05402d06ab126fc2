#include "builder/plan/cost.h"

#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "../support/builds.h"
#include "builder/plan/shortage.h"

namespace ducktb::testing {
namespace {

using ::testing::HasSubstr;

class PlanCost : public ::testing::Test {
 protected:
  PlanCost() {
    options.dir = dir.path();
    options.threads = 2;
    options.memory = std::uint64_t{100} << 30;
  }

  Plan plan_of(std::string_view name) const { return make_plan(std::vector{Material::parse({}, name)}, options); }

  TempDir dir;
  BuildOptions options;
};

// The times of these two are CPU seconds on the standard machine. The sets' and KRNvKNN's were measured on another,
// and scaled by the two machines' times for the same work.
TEST_F(PlanCost, TheModelFitsTheFiveManSets) {
  const std::vector<std::tuple<Rules, Metric, Compression, double, double>> seconds_and_gibibytes{
      {Rules::duck, Metric::dtm, Compression::fast, 2410, 30.9},
      {Rules::duck, Metric::dtm, Compression::packed, 5320, 4.55},
      {Rules::duck, Metric::wdl, Compression::fast, 1530, 1.19},
      {Rules::orthodox, Metric::dtm, Compression::fast, 650, 11.0},
      {Rules::orthodox, Metric::dtm, Compression::packed, 1910, 1.47}};
  for (const auto& [rules, metric, compression, seconds, gibibytes] : seconds_and_gibibytes) {
    options.variant.rules = rules;
    options.metric = metric;
    options.compression = compression;
    const Cost cost = total_cost(make_plan(standard_materials(5), options), options);
    EXPECT_NEAR(cost.core_seconds / seconds, 1, 0.1) << seconds;
    EXPECT_NEAR(static_cast<double>(cost.file_bytes) / (1 << 30) / gibibytes, 1, 0.15) << gibibytes;
  }
}

TEST_F(PlanCost, TheModelFitsSingleTablesWithinAFactorOfTwo) {
  const std::vector<std::tuple<const char*, Rules, double>> measured{
      {"KRBvKR", Rules::duck, 8.6},     {"KBBvKN", Rules::duck, 24.7},    {"KQRvKQ", Rules::duck, 16.1},
      {"KRNvKBN", Rules::duck, 1562},   {"KRBvKR", Rules::orthodox, 2.4}, {"KBBvKN", Rules::orthodox, 5.7},
      {"KQRvKQ", Rules::orthodox, 4.6}, {"KRNvKNN", Rules::orthodox, 310}};
  for (const auto& [name, rules, seconds] : measured) {
    options.variant.rules = rules;
    EXPECT_NEAR(std::log2(table_cost(plan_of(name).back(), options).core_seconds / seconds), 0, 1) << name;
  }
}

TEST_F(PlanCost, TheModelFitsTheSizeOfSixMenResultsWithinAFactorOfTwo) {
  options.metric = Metric::wdl;
  for (const auto& [name, bytes] : {std::pair{"KRPvKRN", 4.35e9}, {"KQRvKRN", 0.54e9}, {"KRNvKRN", 0.84e9}}) {
    const auto planned = static_cast<double>(table_cost(plan_of(name).back(), options).file_bytes);
    EXPECT_NEAR(std::log2(planned / bytes), 0, 1) << name;
  }
}

TEST_F(PlanCost, MoreThreadsShortenOnlyTheWallTimeAndNotWithoutEnd) {
  const Plan plan = plan_of("KRPvKR");
  options.threads = 1;
  const Cost one = total_cost(plan, options);
  options.threads = 4096;
  const Cost many = total_cost(plan, options);
  EXPECT_NEAR(one.wall_seconds, one.core_seconds, 1e-6);
  EXPECT_EQ(many.core_seconds, one.core_seconds);
  EXPECT_LT(many.wall_seconds, one.wall_seconds / 16);
  EXPECT_GT(many.wall_seconds, one.wall_seconds / 1000);
}

TEST_F(PlanCost, ASmallDiskIsToldTheKindOfFileThatWouldFit) {
  const Plan plan = make_plan(standard_materials(5), options);
  const auto lack = [&](double gibibytes) {
    return find_shortage(plan, options, {static_cast<std::uint64_t>(gibibytes * (1 << 30)), ~std::uint64_t{0}, false});
  };
  EXPECT_EQ(lack(40).message, "");
  EXPECT_THAT(lack(20).message, HasSubstr("--compression packed"));
  EXPECT_THAT(lack(3).message, HasSubstr("--metric wdl"));
  EXPECT_THAT(lack(0.1).message, ::testing::EndsWith("another --dir"));
  EXPECT_EQ(find_shortage(plan, options, {~std::uint64_t{0}, 1 << 20, false}).of, "scratch");
}

TEST_F(PlanCost, TheScratchOfTablesSideBySideAddsUp) {
  const Plan plan = make_plan(std::vector<Material>{{"KRB", "KR"}, {"KRN", "KR"}, {"KRN", "KB"}}, options);
  const std::uint64_t largest = total_needs(plan).scratch;
  EXPECT_EQ(peak_scratch_bytes(plan, options), largest);
  options.threads = 42;
  EXPECT_GT(peak_scratch_bytes(plan, options), 2 * largest);
}

TEST_F(PlanCost, TheCommandHeedsTheKindOfFileAndLeavesNothingBehind) {
  const auto total = [&](const std::string& option) {
    const ProgramResult plan = run_program({"env", "TMPDIR=" + dir.string(), ducktb_program, "plan", "--men", "3",
                                            "--dir", dir.path(), "--format", "json", option});
    EXPECT_EQ(plan.err, "");
    return nlohmann::json::parse(plan.out)["total"];
  };
  const nlohmann::json fast = total("--compression=fast");
  EXPECT_GT(fast["core_seconds"], 0);
  EXPECT_LT(total("--compression=best")["file_bytes"], fast["file_bytes"]);
  EXPECT_LT(total("--metric=wdl")["file_bytes"], total("--compression=packed")["file_bytes"]);
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
}

TEST_F(PlanCost, ADenseTableCostsItsPackingAlone) {
  options.compression = Compression::packed;
  const Cost whole = total_cost(plan_of("KRvK"), options);
  options.dir = shared_tables({"KRvK"});
  const Cost rest = total_cost(plan_of("KRvK"), options);
  EXPECT_GT(rest.core_seconds, 0);
  EXPECT_LT(rest.core_seconds, whole.core_seconds);
  EXPECT_EQ(rest.file_bytes, 0U);
}

TEST_F(PlanCost, AMachineThatCannotBeMeasuredStillGetsAPlan) {
  const ProgramResult plan =
      run_program({"env", "TMPDIR=" + (dir / "absent").string(), ducktb_program, "plan", "KQvK", "--dir", dir.path()});
  EXPECT_EQ(plan.status, 0);
  EXPECT_THAT(plan.out, HasSubstr("of wall time"));
  EXPECT_THAT(plan.err, HasSubstr("cannot be measured"));
}

}  // namespace
}  // namespace ducktb::testing
