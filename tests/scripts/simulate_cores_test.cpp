// The checks that CI relies on can fail.
#include <gmock/gmock.h>

#include <string>

#include "../support/run_program.h"

namespace ducktb::testing {
namespace {

ProgramResult replay_file(const std::filesystem::path& trace, const std::string& cores) {
  const std::string program = DUCKTB_BINARY_DIR "/simulate_cores";
  return run_program({program, trace, "--barrier-us", "0", "--tables", "--cores", "2", cores});
}

// The trace was made with one thread. Each table is a name and its lines.
std::string replay_of(const std::string& plan, const std::vector<std::pair<std::string, std::string>>& tables) {
  std::string text = "threads 1 duck dtm\nstart 0\n" + plan;
  for (const auto& [name, lines] : tables) text += "table " + name + "\n" + lines + "phase end\n";
  const TempDir dir;
  write_file(dir / "trace", text);
  const ProgramResult run = replay_file(dir / "trace", "4");
  return run.out + run.err;
}

std::string replay_of_one(const std::string& lines) { return replay_of("plan KRvK 1 1\n", {{"KRvK", lines}}); }

TEST(SimulateCores, SharesLoopsButNotSerialWork) {
  EXPECT_THAT(replay_of_one("phase solving\nserial 1000000000\nparallel 3000000000 2000000000/2 2000000000\n"),
              ::testing::HasSubstr("8.00 s   1.000 s    5.000 s   80%    4.000 s   50%"));
}

TEST(SimulateCores, JoinsRoundsButNotSweeps) {
  const std::string loops = "parallel 1000000000\nparallel 1000000000\nparallel 1000000000\nparallel 1000000000\n";
  EXPECT_THAT(replay_of_one("phase set-up\n" + loops), ::testing::HasSubstr("2.000 s  100%    1.000 s  100%"));
  EXPECT_THAT(replay_of_one("phase solving\n" + loops), ::testing::HasSubstr("4.000 s   50%    4.000 s   25%"));
  EXPECT_THAT(replay_of_one("phase set-up\nparallel 1000000000\ngroups 2000000000\nparallel 1000000000\n"),
              ::testing::HasSubstr("4.000 s   50%    4.000 s   25%"));
}

// Each of these rounds has only its first task, which stays serial if it places chunks.
TEST(SimulateCores, KeepsPlacingSerialInWhicheverPhaseFillsTheFile) {
  const std::string rounds = "parallel 1000000000\nparallel 1000000000\n";
  const std::string stage = "phase set-up\nphase compressing\n" + rounds;
  EXPECT_THAT(replay_of_one(stage + "phase writing\n"),
              ::testing::HasSubstr("compressing     2.00 s   0.000 s    2.000 s   50%"));
  const std::string staged = replay_of_one(stage + stage + "phase writing\n" + rounds + "phase writing\n");
  EXPECT_THAT(staged, ::testing::ContainsRegex("compressing +4.00 s +0.000 s +2.000 s +100%"));
  EXPECT_THAT(staged, ::testing::HasSubstr("writing         2.00 s   0.000 s    2.000 s   50%"));
}

TEST(SimulateCores, AddsUpAPhaseThatComesAgain) {
  EXPECT_THAT(replay_of_one("phase solving\neven 4000000000\nphase set-up\nserial 7\nphase solving\neven 4000000000\n"),
              ::testing::HasSubstr("solving         8.00 s   0.000 s    4.000 s  100%    2.000 s  100%"));
}

TEST(SimulateCores, TablesWaitForSmallerOnesAndForMemory) {
  const std::string second = "phase solving\nserial 1000000000\n";
  const auto set_with = [&](const std::string& memory) {
    return replay_of("plan KRvK 1 " + memory + "\nplan KNvK 1 " + memory + "\nplan KRvKN 1 1 KRvK KNvK\n",
                     {{"KRvK", second}, {"KNvK", second}, {"KRvKN", second}});
  };
  EXPECT_THAT(set_with("1"), ::testing::HasSubstr("3 tables        3.00 s   3.000 s    2.000 s   75%    2.000 s"));
  // Two cores have 2 GiB.
  EXPECT_THAT(set_with("1200000000"), ::testing::HasSubstr("3.000 s   50%    2.000 s"));
}

TEST(SimulateCores, FiveManTablesShareFourCoresButNotTwo) {
  const std::string second = "phase solving\nserial 1000000000\n";
  EXPECT_THAT(replay_of("plan KRBvKR 242221056 1\nplan KRNvKR 242221056 1\n", {{"KRBvKR", second}, {"KRNvKR", second}}),
              ::testing::HasSubstr("2 tables        2.00 s   2.000 s    2.000 s   50%    1.000 s   50%"));
}

TEST(SimulateCores, ReplaysEveryTableOfARealBuildAndRefusesOneCutShort) {
  const TempDir dir;
  const std::string ducktb = DUCKTB_BINARY_DIR "/ducktb";
  ASSERT_EQ(
      run_program({ducktb, "build", "KPvK", "--dir", dir / "t", "--threads", "2", "--trace", dir / "trace"}).status, 0);
  const ProgramResult run = replay_file(dir / "trace", "64");
  for (const char* part : {"6 tables", "  KvK ", "  KQvK ", "  KPvK ", "compressing"})
    EXPECT_THAT(run.out, ::testing::HasSubstr(part)) << run.err;
  const std::string text = read_file(dir / "trace");
  write_file(dir / "trace", text.substr(0, text.rfind("phase end")));
  EXPECT_THAT(replay_file(dir / "trace", "64").err, ::testing::HasSubstr("KPvK was not finished"));
}

}  // namespace
}  // namespace ducktb::testing
