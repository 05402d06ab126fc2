#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "../support/builds.h"
#include "build/memory_plan.h"
#include "build/plan.h"
#include "kernels/row_kernel.h"

namespace ducktb::testing {
namespace {

struct TargetCase {
  std::string_view material;
  Rules rules;
  Squares squares;
};

// Between them: turned neighbours, a block man, a line man and a lane man of each colour, and pawns.
constexpr std::array<TargetCase, 4> target_cases{{{"KRvKN", Rules::duck, Squares::packed},
                                                  {"KPvK", Rules::duck, Squares::direct},
                                                  {"KQvK", Rules::duck, Squares::direct},
                                                  {"KRvKN", Rules::orthodox, Squares::none}}};

// Squares are packed unless there is memory to spare.
BuildOptions options_for(const Rebuild& rebuild, Squares squares) {
  BuildOptions options = rebuild.options();
  options.threads = 2;
  options.memory = 1024 * mebibyte;
  if (squares == Squares::packed) options.memory = estimate_needs(rebuild.material(), options).memory;
  const Tiling tiling(options.variant, options.metric, rebuild.material());
  EXPECT_EQ(MemoryPlan(tiling, options).tile_budget().squares, squares) << rebuild.material().name();
  return options;
}

TEST(InstructionSets, AllGiveTheSameBytes) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  ASSERT_FALSE(targets.empty());
  for (const auto& [material, rules, squares] : target_cases) {
    const Rebuild rebuild(material, variant_of(rules));
    for (const std::int64_t target : targets) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_STREQ(instruction_set(), hwy::TargetName(target));
      std::filesystem::remove(rebuild.table());
      build_tables(std::array{rebuild.material()}, options_for(rebuild, squares));
      EXPECT_TRUE(rebuild.is_right()) << material << " on " << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace
}  // namespace ducktb::testing
