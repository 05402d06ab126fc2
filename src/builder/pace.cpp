#include "builder/pace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "builder/output/packing.h"

namespace ducktb {

// The weights are from measured builds of five men, and for straight packing of six and seven.
PhaseShares::PhaseShares(const Material& material, const BuildOptions& options)
    : packs_afterwards_(leaves_packed(options) && !packs_straight(material, options)),
      weights_{material.pawns() == 0   ? 3.0
               : material.pawns() == 1 ? 18.0
                                       : 55.0,
               70, options.compression == Compression::best ? 1000.0 : 21.0, packs_afterwards_ ? 90.0 : 1.0} {
  if (packs_straight(material, options)) weights_ = {8, 22, 69, 1};
}

double PhaseShares::fraction_at(Phase phase, double part) const {
  const auto number = static_cast<std::size_t>(phase);
  return std::accumulate(weights_.begin(), weights_.begin() + number, weights_[number] * part) /
         std::accumulate(weights_.begin(), weights_.end(), 0.0);
}

Pace::Pace(const Material& material, const BuildOptions& options, SavedWork& work, Tasks& tasks)
    : material_(material), options_(options), shares_(material, options), work_(work), tasks_(tasks) {
  tasks_.begin_phase(title_of(work.milestone.phase));
}

void Pace::save_and_stop() {
  if (options_.kernel == Kernel::reference)
    throw Stopped(fmt::format(
        "stopped while building {}; finished tables are kept, but the reference kernel starts this one again",
        material_.name()));
  work_.save();
  throw Stopped(
      fmt::format("stopped while building {}; the work is saved, and the same command resumes it", material_.name()));
}

void Pace::pause_point(const Flush& flush) {
  has_advanced_ = true;
  const bool saves = options_.kernel == Kernel::rows;
  const bool due = saves && BuildOptions::Clock::now() - saved_at_ >= options_.checkpoint_every;
  const std::int64_t urgency = options_.team->maxima({must_stop() ? 2 : due ? 1 : 0})[0];
  if (urgency == 0) return;
  if (flush && saves) flush();
  if (urgency == 2) save_and_stop();
  work_.save();
  saved_at_ = BuildOptions::Clock::now();
}

Deal Pace::deal(std::uint64_t jobs, std::uint64_t jobs_per_thread) {
  Team& team = *options_.team;
  return {team, jobs, std::min(jobs_per_thread * team.maxima({options_.threads})[0], jobs / team.size() + 1)};
}

void Pace::run_rounds(const Deal& deal, const std::function<void(Team::Range)>& round, const Prepare& prepare,
                      const Flush& flush) {
  for (std::uint64_t& done = work_.milestone.done; done < deal.jobs;) {
    std::uint64_t end = deal.round_end(done);
    if (prepare) {
      const auto ready = static_cast<std::int64_t>(prepare(done));
      const std::vector<std::int64_t> seen = options_.team->maxima({-ready, must_stop() ? 1 : 0});
      end = seen[1] != 0 ? done : std::min(end, done - seen[0]);
    }
    round(deal.own_part(done, end));
    done = end;
    report(done, deal.jobs, static_cast<double>(done) / static_cast<double>(deal.jobs));
    pause_point(flush);
  }
}

void Pace::run_jobs(const Deal& deal, const std::function<void(std::uint64_t)>& job, const Prepare& prepare) {
  run_rounds(deal, [&](Team::Range own) { tasks_.run(own.size(), [&](std::size_t index) { job(own.first + index); }); },
             prepare, {});
}

void Pace::report(std::uint64_t done, std::uint64_t total, double phase_fraction, std::uint64_t changes) {
  Milestone& milestone = work_.milestone;
  double fraction = shares_.fraction_at(milestone.phase, phase_fraction);
  const double before_writing = shares_.fraction_at(Phase::writing, 0);
  if (milestone.phase != Phase::writing) {
    const double set_up = shares_.fraction_at(Phase::solving, 0);
    const double rest = before_writing - set_up;
    fraction = set_up * std::lerp(covered_set_up_.first, covered_set_up_.second, std::min(fraction / set_up, 1.0)) +
               rest * std::lerp(covered_.first, covered_.second, std::max(fraction - set_up, 0.0) / rest);
  } else if (shares_.packs_afterwards()) {  // which takes nearly all of this phase, after it
    fraction = before_writing;
  }
  milestone.fraction = std::max(milestone.fraction, fraction);
  options_.observer->on_progress(
      material_, {milestone.phase, std::max(milestone.ply, 0), done, total, changes, milestone.fraction});
}

void Pace::cover(const Stages& stages, std::uint32_t stage) {
  covered_ = {stages.part_before(stage), stages.part_before(stage + 1)};
  covered_set_up_ = {stages.set_up_before(stage), stages.set_up_before(stage + 1)};
}

void Pace::end_timing() {
  const auto now = BuildOptions::Clock::now();
  phase_seconds_[static_cast<int>(work_.milestone.phase)] += std::chrono::duration<double>(now - phase_began_).count();
  phase_began_ = now;
}

void Pace::begin(Phase phase) {
  work_.pool();
  end_timing();
  Milestone& milestone = work_.milestone;
  milestone.done = 0;
  milestone.ply = initial_ply;
  milestone.phase = phase;
  tasks_.begin_phase(title_of(milestone.phase));
}

std::array<double, 4> Pace::finish() {
  end_timing();
  tasks_.begin_phase("end");
  return phase_seconds_;
}

}  // namespace ducktb
