#include "platform/resources.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "../support/builds.h"
#include "builder/table_builder.h"

namespace ducktb::testing {
namespace {

TEST(Resources, KeepsToEveryVersion2CgroupAbove) {
  const TempDir root;
  write_file(root / "proc/self/cgroup", "0::/jobs/7\n");
  write_file(root / "proc/meminfo", "MemTotal: 900000 kB\nMemAvailable:   2048 kB\n");
  write_file(root / "sys/fs/cgroup/jobs/cpu.max", "50000 100000\n");
  write_file(root / "sys/fs/cgroup/jobs/memory.max", "5000000\n");
  write_file(root / "sys/fs/cgroup/jobs/7/cpu.max", "max 100000\n");
  write_file(root / "sys/fs/cgroup/jobs/7/memory.max", "max\n");
  const Resources resources = find_resources(root.path());
  EXPECT_EQ(resources.threads, 1);
  EXPECT_EQ(resources.memory_limit, 5000000U);
  EXPECT_EQ(resources.memory_free, 2048U << 10);
}

TEST(Resources, KeepsToVersion1CgroupsInAContainer) {
  const TempDir root;
  write_file(root / "proc/self/cgroup", "4:memory:/docker/ab\n3:cpu,cpuacct:/docker/ab\n");
  write_file(root / "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
  write_file(root / "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write_file(root / "sys/fs/cgroup/memory/memory.limit_in_bytes", "5000000\n");
  const Resources resources = find_resources(root.path());
  EXPECT_EQ(resources.threads, 1);
  EXPECT_EQ(resources.default_budget(), 4000000U);
}

TEST(Resources, TheEnvironmentAndTheAffinityMaskLimitOnlyTheDefault) {
  const std::string core = std::to_string(::sched_getcpu());
  for (const Arguments& prefix : std::vector<Arguments>{
           {"env", "OMP_NUM_THREADS=1,4"}, {"env", "SLURM_CPUS_PER_TASK=1"}, {"taskset", "-c", core}}) {
    Arguments command = prefix;
    command.insert(command.end(), {ducktb_program, "plan", "KvK"});
    EXPECT_TRUE(mentions(run_program(command).out, "--threads 1 ")) << prefix[1];
    command.insert(command.end(), {"--threads", "5"});
    EXPECT_TRUE(mentions(run_program(command).out, "--threads 5 ")) << prefix[1];
  }
}

TEST(Resources, KeepToSlurmsMemoryForEachCore) {
  const ProgramResult run = run_program({"env", "SLURM_MEM_PER_CPU=250", "SLURM_CPUS_ON_NODE=2", ducktb_program,
                                         "build", "KvK", "--dir", shared_tables({"KvK"}), "--format", "json"});
  EXPECT_EQ(nlohmann::json::parse(run.out)["memory_budget"], 400 << 20);
}

#ifndef DUCKTB_SANITIZED  // a sanitizer multiplies memory
TEST(Resources, ThreadsThatCannotStartGetAMessage) {
  const Rebuild rebuild("KQvK");
  Arguments command = rebuild.command({"--threads", "1000"});
  command.insert(command.begin(), {"prlimit", "--as=1000000000"});
  const ProgramResult run = run_program(command);
  EXPECT_EQ(run.status, 1);
  EXPECT_TRUE(mentions(run.err, "fewer --threads")) << run.err;
}

TEST(Resources, TheLeastMemoryIsKeptToTheByteByPaging) {
  for (const char* threads : {"1", "3"}) {
    const Rebuild rebuild("KRvKP");
    BuildOptions options = rebuild.options();
    options.threads = std::stoi(threads);
    const std::uint64_t least = estimate_needs(rebuild.material(), settled(options)).least_memory;
    const ProgramResult run = run_program(rebuild.command(
        {"--threads", threads, "--memory", std::to_string(least / 1024 + 1) + "K", "--format", "json"}));
    ASSERT_TRUE(rebuild.is_right()) << run.err;
    const auto report = nlohmann::json::parse(run.out);
    EXPECT_LE(report["peak_memory"], least) << threads;
    EXPECT_GT(report["tables"].back()["paged_bytes"], 0) << threads;
  }
}

// The process holds more than any one table's part of the budget, and less than all of it.
TEST(Resources, TablesSideBySideDoNotPageWithinTheBudget) {
  const Rebuild rebuild("KQvKR");
  run_ducktb({"build", "KNvK", "KBvK", "--dir", rebuild.options().dir});
  const ProgramResult run = run_program(
      rebuild.command({"KRvKN", "KRvKB", "KQvKN", "KQvKB", "--threads", "5", "--memory", "120M", "--format", "json"}));
  const auto report = nlohmann::json::parse(run.out);
  EXPECT_LE(report["peak_memory"], 120 << 20);
  EXPECT_LT(run.err.find(": started", run.err.find(": started") + 1), run.err.find(": finished")) << run.err;
  for (const auto& table : report["tables"]) EXPECT_EQ(table["paged_bytes"], 0) << table["material"];
}
#endif

}  // namespace
}  // namespace ducktb::testing
