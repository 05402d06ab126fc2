#pragma once

#include <mutex>

#include "builder/plan/plan.h"
#include "builder/sharing.h"
#include "io/posix/file_lock.h"
#include "platform/parallel.h"

namespace ducktb {

// Takes a plan's tables from missing to finished, sharing the folder with other processes.
// A table that fails holds up only those that need it. Both ways to run throw the first failure at the end.
class Schedule {
 public:
  // The options are settled, and have a team and an observer.
  Schedule(Plan& plan, const BuildOptions& options);

  // Runs tables side by side. No task ever waits for a lock: only this thread does, when nothing is running.
  void run_alone();
  // Builds one table at a time with all ranks. The leader holds the locks and tells the others what comes next.
  void run_in_team();

 private:
  enum class State : std::uint8_t { waiting, running, finished, failed };

  struct Job {
    std::size_t place = 0;
    Allotment allotment;
    std::size_t tables_left = 0;
    std::unique_ptr<FileLock> lock;
  };

  bool is_traced() const { return !options_.trace.empty() && options_.team->leads(); }
  std::size_t waiting() const;
  std::filesystem::path dense_path(std::size_t place) const;
  std::optional<Allotment> allot(std::size_t place) const;
  std::shared_ptr<Job> claim();
  void release(const Job& job);
  void finish(const Job& job, const BuildResult& result);
  void fail(std::size_t place, const std::exception_ptr& failure);
  void remove_dense_copies(bool needed_ones_too);
  std::optional<BuildResult> find_finished(const Job& job) const;
  void carry_out(const Job& job, std::optional<BuildResult> result);
  std::shared_ptr<Job> dispatch();
  void work(std::shared_ptr<Job> job);

  Plan& plan_;
  const BuildOptions& options_;
  std::mutex mutex_;  // guards the rest
  Sharing sharing_;
  std::vector<State> states_;
  std::vector<bool> announced_wait_;
  std::vector<std::size_t> dense_copies_;  // of tables that have been packed
  bool begun_ = false;
  std::exception_ptr failure_;
  std::exception_ptr stop_;
  TaskGroup tasks_;
};

}  // namespace ducktb
