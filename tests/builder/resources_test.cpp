#include "platform/resources.h"

#include <gtest/gtest.h>

#include "../support/builds.h"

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

}  // namespace
}  // namespace ducktb::testing
