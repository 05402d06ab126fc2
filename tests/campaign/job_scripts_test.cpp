#include <gmock/gmock.h>

#include <cstdlib>
#include <map>

#include "../support/builds.h"
#include "../support/rows.h"

namespace ducktb::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// The job scripts, with the commands of tests/campaign/mock_slurm on their PATH.
class JobScripts : public ::testing::Test {
 protected:
  Arguments with_mocks(Arguments command) const {
    command.insert(command.begin(),
                   {"env", "PYTHONDONTWRITEBYTECODE=1", "MOCK_SLURM=" + slurm.string(), "SLURM_JOB_ID=7",
                    std::string("PATH=" DUCKTB_SOURCE_DIR "/tests/campaign/mock_slurm:") + std::getenv("PATH")});
    return command;
  }

  ProgramResult run(const std::string& script, Arguments words) const {
    words.insert(words.begin(),
                 {DUCKTB_SOURCE_DIR "/scripts/" + script, "--ducktb", ducktb_program, "--dir", dir.path()});
    return run_program(with_mocks(words));
  }

  Fields submitted() const { return lines_of(read_file(slurm / "submitted")); }

  // Each table is in one queued job, which comes after those of its successors.
  void expect_sound_queue(const ProgramResult& submission, std::size_t tables) const {
    ASSERT_EQ(submission.status, 0) << submission.err;
    std::map<std::string, std::string> job_of;
    for (const std::string& line : lines_of(submission.out)) job_of[split(line, '\t')[0]] = split(line, '\t')[1];
    ASSERT_EQ(job_of.size(), tables);
    for (const auto& [name, job] : job_of) {
      EXPECT_THAT(read_file(slurm / "queue"), HasSubstr(job + " PENDING"));
      const std::string command = submitted().at(std::stoi(job) - 101);
      EXPECT_THAT(command, HasSubstr(' ' + name + ' '));
      for (const Material& successor : Material::parse({}, name).successors({}))
        EXPECT_TRUE(job_of.at(successor.name()) == job || mentions(command, ':' + job_of.at(successor.name())))
            << command;
    }
  }

  TempDir dir;
  TempDir slurm;
};

TEST_F(JobScripts, ASlurmDryRunListsTheMissingTablesWithTheirDependencies) {
  ASSERT_EQ(run_ducktb({"build", "KvK", "--dir", dir.path()}).status, 0);
  const ProgramResult dry = run("submit-slurm", {"KQvKR", "--dry-run", "--ranks", "3", "--spread-from", "4"});
  ASSERT_EQ(dry.status, 0) << dry.err;
  EXPECT_FALSE(mentions(dry.out, "\nKvK="));
  EXPECT_TRUE(mentions(dry.out, "\nKRvK=$(sbatch "));
  const std::string last = dry.out.substr(dry.out.find("\nKQvKR="));
  for (const char* part : {"--dependency=afterok:$KQvK:$KRvK ", "--ntasks=3 ", "--requeue ", "ducktb-mpi "})
    EXPECT_THAT(last, HasSubstr(part));
  EXPECT_FALSE(std::filesystem::exists(dir / "logs"));

  ASSERT_EQ(run_program(with_mocks({"sh", "-c", dry.out})).status, 0);
  EXPECT_THAT(submitted().back(), HasSubstr("--dependency=afterok:101:102 "));
}

TEST_F(JobScripts, ADryRunNeedsNoRoomAndSizesJobsFromThePlan) {
  const ProgramResult dry =
      run("submit-slurm", {"KQRBvKRN", "--dry-run", "--threads", "8", "--memory", "1G", "--minutes", "99999"});
  ASSERT_EQ(dry.status, 0) << dry.err;
  const Fields lines = lines_of(dry.out);
  EXPECT_THAT(lines[2], HasSubstr("--cpus-per-task=1 "));
  EXPECT_THAT(lines[2], HasSubstr("--time=10 "));
  EXPECT_THAT(lines.back(), HasSubstr("--threads 8 --memory 1024M"));
  EXPECT_GT(std::stoi(lines.back().substr(lines.back().find("--time=") + 7)), 60);
}

TEST_F(JobScripts, WhatIsQueuedForTheSameFolderIsNotSubmittedAgain) {
  write_file(slurm / "list", "K?vK\n");
  expect_sound_queue(run("submit-slurm", {"--list", slurm / "list", "--max-pawns", "0"}), 5);
  EXPECT_EQ(run("submit-slurm", {"--men", "3"}).out, "KPvK\t106\n");
  EXPECT_THAT(submitted().back(), HasSubstr("--dependency=afterok:101:102:103:104:105 "));
  const ProgramResult again = run("submit-slurm", {"--men", "3"});
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.err, HasSubstr("queued already"));

  EXPECT_EQ(run("submit-slurm", {"KvK", "--dir", dir / "other"}).out, "KvK\t107\n");
  run_program(with_mocks({"scancel", "106"}));
  EXPECT_EQ(run("submit-slurm", {"--men", "3"}).out, "KPvK\t108\n");
}

TEST_F(JobScripts, TheQueueIsKnownByEitherNameOfTheFolder) {
  ASSERT_EQ(run_ducktb({"build", "KvK", "--dir", dir.path()}).status, 0);
  EXPECT_EQ(run("submit-slurm", {"KQvK", "--dir", dir / "duck"}).out, "KQvK\t101\n");
  EXPECT_THAT(run("submit-slurm", {"KQvK"}).err, HasSubstr("queued already"));
  EXPECT_EQ(run("run-jobs", {"KRvK", "--dir", dir / "duck"}).out, "KRvK: finished\n");
  EXPECT_TRUE(std::filesystem::exists(dir / "duck/KRvK.h5"));
}

TEST_F(JobScripts, ADenseTableIsUnfinishedIfPackedOnesAreAskedFor) {
  ASSERT_EQ(run_ducktb({"build", "KRvK", "--dir", dir.path()}).status, 0);
  const auto told = [&](const char* command, const char* compression) {
    return run_ducktb({command, "KRvK", "--dir", dir.path(), "--compression", compression, "--format", "tsv"}).out;
  };
  for (const char* command : {"plan", "status"}) {
    EXPECT_THAT(told(command, "fast"), HasSubstr("KRvK\tfinished"));
    EXPECT_THAT(told(command, "packed"), HasSubstr("KRvK\tunpacked"));
  }
  EXPECT_EQ(run("submit-slurm", {"KRvK", "--compression", "packed"}).out, "KvK\t101\nKRvK\t102\n");
  EXPECT_EQ(run("run-jobs", {"KRvK", "--compression", "packed"}).out, "KvK: finished\nKRvK: finished\n");
  EXPECT_FALSE(std::filesystem::exists(dir / "duck/KRvK.h5"));
  for (const char* command : {"plan", "status"}) EXPECT_THAT(told(command, "packed"), HasSubstr("KRvK\tfinished"));
}

TEST_F(JobScripts, TablesAreGroupedToKeepWithinMaxSubmitJobs) {
  write_file(slurm / "max_submit_jobs", "\n8\n");
  write_file(slurm / "queue", "1 RUNNING something-else\n");
  expect_sound_queue(run("submit-slurm", {"--men", "4"}), 36);
  EXPECT_EQ(submitted().size(), 7U);
}

TEST_F(JobScripts, ALimitThatOnlySbatchKnowsIsKeptToo) {
  write_file(slurm / "limit", "3");
  expect_sound_queue(run("submit-slurm", {"--men", "3"}), 6);
}

TEST_F(JobScripts, ALauncherSavesWhetherItsJobIsCancelledOrRunsOutOfTime) {
  for (const int signal : {SIGTERM, SIGUSR1}) {
    Process job(with_mocks({"setsid", DUCKTB_SOURCE_DIR "/cluster/slurm_job.sh", "srun", "ducktb-mpi"}));
    ASSERT_TRUE(job.await_err("started"));
    ::kill(signal == SIGTERM ? -job.id() : job.id(), signal);
    const ProgramResult result = job.wait();
    EXPECT_EQ(result.status, 75);
    EXPECT_EQ(result.out, signal == SIGTERM ? "saved\n" : "saved\nscontrol requeue 7\n");
  }
}

TEST_F(JobScripts, WithoutASchedulerStoppedJobsAreStartedAgain) {
  const ProgramResult result = run("run-jobs", {"KQvK", "--", "--time-limit", "0"});
  EXPECT_EQ(result.out, "KvK: finished\nKQvK: finished\n") << result.err;
  EXPECT_THAT(result.err, HasSubstr("stopped"));
  EXPECT_EQ(read_file(dir / "duck/KQvK.h5"), read_file(shared_tables({"KQvK"}) / "duck/KQvK.h5"));
}

TEST_F(JobScripts, ABadTableHoldsUpOnlyTheJobsThatNeedIt) {
  write_file(dir / "duck/KRvK.h5", "not a table");
  const ProgramResult result = run("run-jobs", {"K?vK"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("KQvK: finished"));
  EXPECT_THAT(result.out, Not(HasSubstr("KPvK")));
}

}  // namespace
}  // namespace ducktb::testing
