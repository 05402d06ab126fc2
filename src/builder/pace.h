#pragma once

#include "builder/solve/stages.h"
#include "builder/store/saved_work.h"

namespace ducktb {

// How a table's time is shared among its phases.
class PhaseShares {
 public:
  PhaseShares(const Material& material, const BuildOptions& options);

  // How much of it has passed when a phase is so far on.
  double fraction_at(Phase phase, double part) const;
  bool packs_afterwards() const { return packs_afterwards_; }

 private:
  bool packs_afterwards_;
  std::array<double, 4> weights_;
};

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

  // Gets a job ready, unless the build must stop, and returns how many are ready from it on.
  using Prepare = std::function<std::uint64_t(std::uint64_t job)>;
  Deal deal(std::uint64_t jobs, std::uint64_t jobs_per_thread);
  // Both run the phase's remaining jobs, with pause points between the rounds.
  void run_rounds(const Deal& deal, const std::function<void(Team::Range own)>& round, const Prepare& prepare,
                  const Flush& flush);
  void run_jobs(const Deal& deal, const std::function<void(std::uint64_t)>& job, const Prepare& prepare = {});
  // Of `total` parts of the phase, `done` are finished, and they and the rest are about this far on.
  void report(std::uint64_t done, std::uint64_t total, double phase_fraction, std::uint64_t changes = 0);
  void begin(Phase phase);
  // The phases before writing now go over this stage.
  void cover(const Stages& stages, std::uint32_t stage);
  // The seconds of each phase in this run.
  std::array<double, 4> finish();

 private:
  void end_timing();

  Material material_;
  const BuildOptions& options_;
  PhaseShares shares_;
  SavedWork& work_;
  Tasks& tasks_;
  std::pair<double, double> covered_{0, 1};
  std::pair<double, double> covered_set_up_{0, 1};
  bool has_advanced_ = false;
  BuildOptions::Clock::time_point saved_at_ = BuildOptions::Clock::now();
  BuildOptions::Clock::time_point phase_began_ = saved_at_;
  std::array<double, 4> phase_seconds_{};
};

}  // namespace ducktb
