#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "../support/builds.h"
#include "../support/instruction_sets.h"
#include "base/units.h"
#include "builder/plan/memory_plan.h"
#include "builder/plan/plan.h"
#include "kernels/pass/row_kernel.h"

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
  EXPECT_EQ(MemoryPlan(tiling, options, options.memory).tile_budget().squares, squares) << rebuild.material().name();
  return options;
}

TEST(InstructionSets, AllGiveTheSameBytes) {
  for (const TargetCase& each : target_cases) {
    const Rebuild rebuild(each.material, variant_of(each.rules));
    on_each_instruction_set([&](std::int64_t target) {
      EXPECT_STREQ(instruction_set(), hwy::TargetName(target));
      std::filesystem::remove(rebuild.table());
      build_tables(std::array{rebuild.material()}, options_for(rebuild, each.squares));
      EXPECT_TRUE(rebuild.is_right()) << each.material;
    });
  }
}

}  // namespace
}  // namespace ducktb::testing
