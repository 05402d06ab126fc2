// Part of every suite. A skipped test proves nothing, so with CI set it fails the run.
#include <gtest/gtest.h>

#include <cstdlib>

namespace ducktb::testing {
namespace {

class SkipGuard final : public ::testing::Environment {
  void TearDown() override {
    const char* ci = std::getenv("CI");
    if (ci == nullptr || *ci == '\0') return;
    EXPECT_EQ(::testing::UnitTest::GetInstance()->skipped_test_count(), 0) << "CI is set, so every test must run";
  }
};

[[maybe_unused]] const auto* const skip_guard = ::testing::AddGlobalTestEnvironment(new SkipGuard);

}  // namespace
}  // namespace ducktb::testing
