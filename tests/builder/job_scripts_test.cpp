#include <gtest/gtest.h>

#include "../support/builds.h"

namespace ducktb::testing {
namespace {

ProgramResult run_job_script(const std::string& name, Arguments arguments) {
  arguments.insert(arguments.begin(),
                   {"python3", "-B", DUCKTB_SOURCE_DIR "/scripts/" + name, "--ducktb", ducktb_program});
  return run_program(arguments);
}

TEST(JobScripts, ASlurmDryRunListsTheMissingTablesWithTheirDependencies) {
  const Rebuild rebuild("KQvK");
  const ProgramResult run = run_job_script(
      "submit-slurm", {"KQvKR", "--dir", rebuild.options().dir, "--dry-run", "--ranks", "3", "--spread-from", "4"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_FALSE(mentions(run.out, "\nKvK="));
  EXPECT_TRUE(mentions(run.out, "\nKRvK=$(sbatch "));
  const std::string last = run.out.substr(run.out.find("\nKQvKR="));
  for (const char* part : {"--dependency=afterok:$KQvK:$KRvK ", "--ntasks=3 ", "--requeue ", "ducktb-mpi "})
    EXPECT_TRUE(mentions(last, part)) << last;
  EXPECT_FALSE(std::filesystem::exists(rebuild.options().dir / "logs"));
}

TEST(JobScripts, WithoutASchedulerStoppedJobsAreStartedAgain) {
  const Rebuild rebuild("KQvK");
  std::filesystem::remove(rebuild.table().parent_path() / "KvK.h5");
  const ProgramResult run =
      run_job_script("run-jobs", {"KQvK", "--dir", rebuild.options().dir, "--", "--time-limit", "0"});
  EXPECT_EQ(run.out, "KvK: finished\nKQvK: finished\n") << run.err;
  EXPECT_TRUE(mentions(run.err, "stopped"));
  EXPECT_TRUE(rebuild.is_right());
}

}  // namespace
}  // namespace ducktb::testing
