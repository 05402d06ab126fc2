// The checks that CI relies on can fail.
#include <gmock/gmock.h>

#include <cstdlib>
#include <string>

#include "../support/run_program.h"

namespace ducktb::testing {
namespace {

ProgramResult name_skipped(const std::string& ci, std::string_view log) {
  const TempDir dir;
  write_file(dir / "log", log);
  return run_program({"env", "CI=" + ci, DUCKTB_SOURCE_DIR "/scripts/checks/skipped.sh", dir / "log"});
}

TEST(SkippedTests, AreNamedAndFailInCi) {
  for (const std::string line :
       {"[  SKIPPED ] Ranks.GiveTheSameBytes", "-- MPI was not found, so ducktb-mpi is left out",
        "===== 7 passed, 1 skipped in 0.51s =====", "# skipped 2", "ℹ skipped 10"}) {
    const ProgramResult at_home = name_skipped("", "before\n" + line + "\nafter\n");
    EXPECT_EQ(at_home.status, 0);
    EXPECT_NE(at_home.err.find(line), std::string::npos) << line;
    EXPECT_EQ(name_skipped("true", line + '\n').status, 1) << line;
  }
  EXPECT_EQ(name_skipped("true", "[  PASSED  ] 3 tests.\n# skipped 0\n7 passed in 0.51s\n").status, 0);
}

TEST(SkippedTests, FailTheirOwnSuiteInCi) {
  if (std::getenv("DUCKTB_SKIP") != nullptr) GTEST_SKIP() << "asked to";
  const auto run_with = [](const std::string& ci) {
    const std::string suite = DUCKTB_BINARY_DIR "/scripts_tests";
    return run_program({"env", "DUCKTB_SKIP=1", "CI=" + ci, suite, "--gtest_filter=*FailTheirOwnSuiteInCi"});
  };
  EXPECT_EQ(run_with("").status, 0);
  EXPECT_EQ(run_with("true").status, 1);
}

}  // namespace
}  // namespace ducktb::testing
