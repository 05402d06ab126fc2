#pragma once

#include <mutex>

#include "builder/options.h"
#include "builder/store/tasks.h"
#include "io/scratch/journal.h"
#include "kernels/state/track.h"

namespace ducktb {

// How far a table has come.
struct Milestone {
  std::uint64_t done = 0;          // jobs of the phase; while solving, two for each batch
  std::int32_t ply = initial_ply;  // the last one finished
  std::int32_t deepest = 0;        // the last ply, of any batch, at which a score was settled
  Phase phase = Phase::set_up;
};

// One table's build as every phase sees it: the journal, the milestone, and when to save them or stop.
// The ranks call all that is not const together.
class SavedWork {
 public:
  // Resumes from the folder's checkpoint, if that is whole and has this identity.
  SavedWork(const BuildOptions& options, Team& team, const Material& material, const std::filesystem::path& folder,
            const std::string& identity, std::size_t buffer_bytes = 0);

  Team& team() { return team_; }
  Journal& journal() { return *journal_; }
  Tasks& tasks() { return tasks_; }
  const std::filesystem::path& folder() const { return folder_; }
  Milestone& milestone() { return milestone_; }
  const std::array<double, 4>& phase_seconds() const { return phase_seconds_; }

  // Of the sheets compressed so far. count() is safe from many threads, and share() completes census().
  void count(const Census& part);
  void forget_unshared_counts() { unshared_census_ = {}; }
  const Census& census() const { return census_; }

  // Lets every rank read what any has appended.
  void share();
  // A point to resume from, once `flush` has run. Saves a checkpoint if one is due, and throws Stopped if it is time.
  void pause_point(const std::function<void()>& flush = {});
  // Runs the phase's remaining jobs, spread over ranks and threads, with pause points between.
  void run_jobs(std::uint64_t jobs, std::uint64_t jobs_per_thread, const std::function<void(std::uint64_t)>& job);
  void next_phase();
  void end_timing();
  void report(std::uint64_t done, std::uint64_t total, std::uint64_t changes = 0) const;

  bool signalled() const { return options_.stop != nullptr && options_.stop->load(); }
  bool past_deadline() const { return options_.deadline && BuildOptions::Clock::now() >= *options_.deadline; }
  [[noreturn]] void save_and_stop();
  // One rank is enough for this.
  void discard();

 private:
  void resume(const std::string& identity, std::size_t buffer_bytes);
  void save();
  void note(const std::string& text) const;

  const BuildOptions& options_;
  Team& team_;
  Material material_;
  std::filesystem::path folder_;
  std::unique_ptr<Journal> journal_;
  Tasks tasks_;
  Milestone milestone_;
  std::mutex census_mutex_;
  Census census_;
  Census unshared_census_;
  BuildOptions::Clock::time_point saved_at_ = BuildOptions::Clock::now();
  BuildOptions::Clock::time_point phase_began_ = saved_at_;
  std::array<double, 4> phase_seconds_{};
};

}  // namespace ducktb
