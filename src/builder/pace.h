#pragma once

#include "builder/store/saved_work.h"

namespace ducktb {

// How much of a table's time has passed when a phase is so far on.
double fraction_at(const Material& material, const BuildOptions& options, Phase phase, double part);

// When one table's build reports, saves its work, or stops. The ranks call all that is not const together.
class Pace {
 public:
  using Flush = std::function<void()>;

  Pace(const Material& material, const BuildOptions& options, SavedWork& work, Tasks& tasks);

  // A deadline counts only after the first pause point, so that even the shortest runs add up.
  bool must_stop() const { return options_.is_signalled() || (has_advanced_ && options_.is_past_deadline()); }
  // A point to resume from, once `flush` has run. Saves a checkpoint if one is due, and throws Stopped if it is time.
  void pause_point(const Flush& flush = {});
  [[noreturn]] void save_and_stop();

  // Runs the phase's remaining jobs, spread over ranks and threads, with pause points between.
  void run_jobs(std::uint64_t jobs, std::uint64_t jobs_per_thread, const std::function<void(std::uint64_t)>& job);
  // Of `total` parts of the phase, `done` are finished, and they and the rest are about this far on.
  void report(std::uint64_t done, std::uint64_t total, double phase_fraction, std::uint64_t changes = 0);
  void next_phase();
  // The seconds of each phase in this run.
  std::array<double, 4> finish();

 private:
  void end_timing();

  Material material_;
  const BuildOptions& options_;
  SavedWork& work_;
  Tasks& tasks_;
  bool has_advanced_ = false;
  BuildOptions::Clock::time_point saved_at_ = BuildOptions::Clock::now();
  BuildOptions::Clock::time_point phase_began_ = saved_at_;
  std::array<double, 4> phase_seconds_{};
};

}  // namespace ducktb
