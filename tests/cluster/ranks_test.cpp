#include <gtest/gtest.h>

#include "../support/half_way.h"

namespace ducktb::testing {
namespace {

// mpirun listens on every address, so it gets a network of its own.
Arguments in_private_network(Arguments command) {
  command.insert(command.begin(),
                 {"unshare", "-rn", "sh", "-c", R"(PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && exec "$@")", "sh"});
  return command;
}

Arguments on_ranks(int ranks, Arguments arguments, const char* binding = "none", const std::string& mock = "") {
  arguments.insert(arguments.begin(), DUCKTB_BINARY_DIR "/ducktb-mpi");
  if (!mock.empty()) arguments = with_mock(mock, arguments);
  arguments.insert(arguments.begin(), {"mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", binding,
                                       "--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca",
                                       "odls_base_sigkill_timeout", "0", "-n", std::to_string(ranks)});
  return in_private_network(arguments);
}

int occurrences(const std::string& text, std::string_view part) {
  int found = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
  return found;
}

pid_t last_child(const Process& process) {
  pid_t child = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/" + std::to_string(process.id()) + "/task"))
    for (std::ifstream children(thread.path() / "children"); children >> std::ws && !children.eof();) children >> child;
  return child;
}

class Ranks : public ::testing::Test {
 protected:
  void SetUp() override {
    const ProgramResult trial = run_program(in_private_network({"true"}));
    if (trial.status != 0) GTEST_SKIP() << "cannot make a network namespace: " << trial.err;
  }
};

TEST_F(Ranks, OneTwoAndThreeGiveTheSameBytes) {
  for (const auto& [name, rules] : {std::pair{"KQvKR", Rules::duck}, {"KPvK", Rules::orthodox}}) {
    const Rebuild rebuild(name, variant_of(rules));
    for (const int ranks : {1, 2, 3}) {
      std::filesystem::remove(rebuild.table());
      const ProgramResult run = run_program(on_ranks(ranks, rebuild.arguments()));
      EXPECT_EQ(run.status, 0);
      EXPECT_TRUE(rebuild.is_right()) << ranks << run.err;
      EXPECT_EQ(occurrences(run.out, name), 1);
      EXPECT_EQ(occurrences(run.err, "peak memory"), ranks);
    }
  }
}

TEST_F(Ranks, WriteTheirOwnPartsOfAResultsFile) {
  for (const char* name : {"KRvKN", "KPvK"}) {
    const Rebuild rebuild(name, variant_of(Rules::orthodox), Metric::wdl);
    const ProgramResult run = run_program(on_ranks(3, rebuild.arguments(), "none", "nfs"));
    EXPECT_TRUE(rebuild.is_right()) << run.err;
  }
}

TEST_F(Ranks, GoOnWithTheResultsFileThatOneProcessBegan) {
  const Rebuild rebuild("KRvKN", variant_of(Rules::orthodox), Metric::wdl);
  const HalfWay stopped(rebuild, Phase::compressing);
  const ProgramResult run = run_program(on_ranks(2, rebuild.arguments()));
  EXPECT_TRUE(mentions(run.err, "in compressing") && !mentions(run.err, "anew")) << run.err;
  EXPECT_TRUE(rebuild.is_right());
}

#ifndef DUCKTB_SANITIZED
TEST_F(Ranks, WriteTheirOwnPartsOfAPackedFile) {
  const TempDir dir;
  const Arguments arguments{"KNNNvK", "--rules", "orthodox", "--compression", "packed", "--dir", dir.string()};
  const std::filesystem::path table = dir / "orthodox/KNNNvK.dtp";
  ASSERT_EQ(run_program(on_ranks(1, arguments)).status, 0);
  const std::string alone = read_file(table);
  std::filesystem::remove(table);
  const ProgramResult run = run_program(on_ranks(2, arguments));
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_TRUE(read_file(table) == alone);
}
#endif

TEST_F(Ranks, BuildAWholeSetFromNothing) {
  const Rebuild rebuild("KPvK");
  std::filesystem::remove_all(rebuild.table().parent_path());
  const ProgramResult run = run_program(on_ranks(3, rebuild.arguments({"--threads", "2"})));
  EXPECT_TRUE(rebuild.is_right()) << run.err;
}

TEST_F(Ranks, BuildASetAndResumeOnAFileSystemThatCachesAsNfsDoes) {
  const Rebuild rebuild("KPvK");
  std::filesystem::remove_all(rebuild.options().dir);
  const ProgramResult set = run_program(on_ranks(2, rebuild.arguments(), "none", "nfs"));
  EXPECT_TRUE(rebuild.is_right()) << set.err;

  std::filesystem::remove(rebuild.table());
  EXPECT_EQ(run_program(on_ranks(3, rebuild.arguments({"--time-limit", "0"}), "none", "nfs")).status, 75);
  const ProgramResult resumed = run_program(on_ranks(2, rebuild.arguments(), "none", "nfs"));
  EXPECT_TRUE(mentions(resumed.err, "resumes") && !mentions(resumed.err, "afresh")) << resumed.err;
  EXPECT_TRUE(rebuild.is_right());
}

TEST_F(Ranks, DivideAMachineThatHasLessThanTheirBudgets) {
  const Rebuild rebuild("KRvKP");
  Arguments command = on_ranks(2, rebuild.arguments({"--memory", "60M", "--threads", "1", "--time-limit", "0"}));
  command.insert(command.begin(), {"env", "SLURM_MEM_PER_NODE=100"});
  const ProgramResult run = run_program(command);
  EXPECT_TRUE(mentions(run.err, "40.0 MiB for each rank")) << run.err;
}

TEST_F(Ranks, NeedOneThreadEachIfMpiAllowsNoMore) {
  const Rebuild rebuild("KvK");
  const ProgramResult refused = run_program(on_ranks(1, rebuild.arguments({"--threads", "2"}), "none", "single_mpi"));
  EXPECT_EQ(refused.status, 1);
  EXPECT_TRUE(mentions(refused.err, "--threads 1")) << refused.err;
  run_program(on_ranks(1, rebuild.arguments({"--threads", "1"}), "none", "single_mpi"));
  EXPECT_TRUE(rebuild.is_right());
}

TEST_F(Ranks, ALostRankFailsTheJobAndAnotherNumberOfRanksResumes) {
  const Rebuild rebuild("KQvKR");
  Process job(on_ranks(3, rebuild.arguments({"--checkpoint-every", "0"})));
  ASSERT_TRUE(await_file(job, rebuild.work() / "checkpoint")) << job.err();
  const pid_t rank = last_child(job);
  ASSERT_GT(rank, 0);
  ::kill(rank, SIGKILL);
  EXPECT_EQ(job.wait().status, 128 + SIGKILL);
  EXPECT_FALSE(std::filesystem::exists(rebuild.table()));

  const ProgramResult stopped = run_program(on_ranks(2, rebuild.arguments({"--time-limit", "0"})));
  EXPECT_EQ(stopped.status, 75) << stopped.err;
  EXPECT_TRUE(mentions(stopped.err, "resum")) << stopped.err;
  EXPECT_EQ(occurrences(stopped.err, "ducktb-mpi: "), 1) << stopped.err;
  run_program(rebuild.command());
  EXPECT_TRUE(rebuild.is_right());
}

TEST_F(Ranks, AFaultIsToldOnceAndEndsAllOfThem) {
  const Rebuild rebuild("KQvK");
  write_file(rebuild.table(), "not a table");
  for (const auto& [more, status] : {std::pair{"KQ", 2}, {"--nonsense", 2}, {"KvK", 1}}) {
    const ProgramResult run = run_program(on_ranks(2, rebuild.arguments({more})));
    EXPECT_EQ(run.status, status);
    EXPECT_EQ(occurrences(run.err, "ducktb-mpi: "), 1) << run.err;
  }
}

TEST_F(Ranks, OneThatIsBoundToACoreGetsAWarning) {
  if (::sysconf(_SC_NPROCESSORS_ONLN) == 1) GTEST_SKIP() << "there is only one core";
  const Rebuild rebuild("KvK");
  EXPECT_TRUE(mentions(run_program(on_ranks(1, rebuild.arguments(), "core")).err, "bound to one core"));
}

}  // namespace
}  // namespace ducktb::testing
