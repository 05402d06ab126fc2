#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "../support/builds.h"
#include "kernels/row_kernel.h"

namespace ducktb::testing {
namespace {

struct TargetCase {
  std::string_view material;
  Rules rules;
};

// Between them: turned neighbours, a block man, a line man and a lane man of each colour, and pawns.
constexpr std::array<TargetCase, 4> target_cases{
    {{"KRvKN", Rules::duck}, {"KPvK", Rules::duck}, {"KQvK", Rules::duck}, {"KRvKN", Rules::orthodox}}};

TEST(InstructionSets, AllGiveTheSameBytes) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  ASSERT_FALSE(targets.empty());
  for (const auto& [material, rules] : target_cases) {
    const Rebuild rebuild(material, variant_of(rules));
    for (const std::int64_t target : targets) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_STREQ(instruction_set(), hwy::TargetName(target));
      std::filesystem::remove(rebuild.table());
      build_tables(std::array{rebuild.material()}, rebuild.options());
      EXPECT_TRUE(rebuild.is_right()) << material << " on " << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace
}  // namespace ducktb::testing
