#include "builder/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <numeric>
#include <thread>

#include "base/units.h"
#include "builder/plan/plan.h"
#include "io/posix/file_lock.h"
#include "io/table_file.h"
#include "platform/parallel.h"
#include "platform/resources.h"
#include "platform/system_memory.h"

namespace ducktb {
namespace {

constexpr std::chrono::milliseconds lock_poll_interval{50};
// A table keeps about one thread busy for this many entries. Threads beyond that are better spent on other tables.
constexpr std::uint64_t entries_per_busy_thread = 16 << 20;
constexpr int most_men_always_checked = 4;

bool asked_to_stop(const BuildOptions& options) {
  return (options.stop != nullptr && *options.stop) ||
         (options.deadline && BuildOptions::Clock::now() >= *options.deadline);
}

[[noreturn]] void throw_stopped_between_tables() {
  throw Stopped("stopped; the finished tables are saved, and the same command resumes");
}

// Reads the finished tables through, but for those that the build will read, and so check, anyway. Large ones
// that were not asked for cannot change its result, and reading them could take far longer than the build.
void scrutinise(Plan& plan, const BuildOptions& options) {
  std::vector<bool> will_be_read(plan.size());
  for (const PlannedTable& table : plan)
    for (const std::size_t successor : table.successors)
      if (!table.finished() && !options.replace_bad) will_be_read[successor] = true;
  for (std::size_t place = 0; place < plan.size(); ++place) {
    PlannedTable& table = plan[place];
    const bool matters = table.asked_for || options.replace_bad || table.material.men() <= most_men_always_checked;
    if (table.finished() && matters && !will_be_read[place])
      table.found = examine(table.material, options, Scrutiny::every_chunk);
    if (table.found.state == Finding::State::bad && !options.replace_bad) throw BadTable(table.found.fault);
  }
}

// A build that was killed just after it named its table has left its lock and its saved work.
void sweep_up_after(const Material& finished, const BuildOptions& options) {
  const std::filesystem::path table = table_path(options.dir, options.variant.rules, options.metric, finished);
  if (!FileLock::may_be_left_over(table)) return;
  std::error_code ignored;
  if (const auto lock = FileLock::try_take(table)) std::filesystem::remove_all(work_folder(finished, options), ignored);
}

// A budget beyond the machine would end in a kill, where a smaller one ends in paging.
void fit_budget_to_machine(const Plan& plan, BuildOptions& options) {
  const Resources resources = find_resources();
  if (options.memory <= resources.memory_limit) return;
  options.memory = resources.default_budget();
  if (total_needs(plan).memory > options.memory)
    options.observer->on_note(fmt::format("this machine allows only {} of memory, so the budget is {}",
                                          format_bytes(resources.memory_limit), format_bytes(options.memory)));
}

// Takes a plan's tables from missing to finished, sharing the folder with other processes.
class Schedule {
 public:
  Schedule(Plan& plan, const BuildOptions& options)
      : plan_(plan), options_(options), taken_(plan.size()), announced_wait_(plan.size()), by_urgency_(plan.size()) {
    // Those that the longest chain of work waits for come first, so that the end is not left to one table.
    std::vector<std::uint64_t> chain(plan.size());
    for (std::size_t place = plan.size(); place-- > 0;) {
      taken_[place] = plan[place].finished();
      chain[place] += taken_[place] ? 0 : plan[place].needs.entries;
      for (const std::size_t successor : plan[place].successors)
        chain[successor] = std::max(chain[successor], chain[place]);
    }
    std::iota(by_urgency_.begin(), by_urgency_.end(), 0);
    std::ranges::stable_sort(by_urgency_, std::greater(), [&](std::size_t place) { return chain[place]; });
  }

  // Runs tables side by side. No task ever waits for a lock: only this thread does, when nothing is running.
  void run_alone() {
    for (;;) {
      work(dispatch());
      tasks_.wait();
      if (ended()) return;
      if (asked_to_stop(options_)) throw_stopped_between_tables();
      std::this_thread::sleep_for(lock_poll_interval);
    }
  }

  // Builds one table at a time with all ranks. The leader holds the locks and tells the others what comes next.
  void run_in_team(Team& team) {
    enum Order : std::int8_t { none = -4, done, stop, wait };  // or a place in the plan
    for (;;) {
      const std::shared_ptr<Job> job = team.leads() ? claim() : nullptr;
      if (job && !still_wanted(*job)) continue;
      std::int64_t order = !team.leads() ? none : untaken() == 0 ? done : asked_to_stop(options_) ? stop : wait;
      if (job) order = static_cast<std::int64_t>(job->place);
      order = team.maxima({order})[0];
      if (order == done) return;
      if (order == stop) throw_stopped_between_tables();
      if (order == wait) {
        std::this_thread::sleep_for(lock_poll_interval);
        continue;
      }
      const Job follower{static_cast<std::size_t>(order), nullptr, 0, options_.memory, 0};
      build(job ? *job : follower);
    }
  }

 private:
  struct Job {
    std::size_t place = 0;
    std::unique_ptr<FileLock> lock;
    int threads = 0;
    std::uint64_t memory = 0;
    std::size_t tables_left = 0;
  };

  std::size_t untaken() const { return std::count(taken_.begin(), taken_.end(), false); }

  // Passes on a failure.
  bool ended() const {
    if (failure_) std::rethrow_exception(failure_);
    return untaken() == 0;
  }

  bool alone() const { return options_.team->size() == 1; }

  // The most urgent table that can begin now, locked; null if there is none.
  std::shared_ptr<Job> claim() {
    const std::scoped_lock guard(mutex_);
    // The first table begins whatever the time, so that even the shortest runs add up.
    if (failure_ || (begun_ && asked_to_stop(options_))) return nullptr;
    std::optional<std::size_t> held_elsewhere;
    for (const std::size_t place : by_urgency_) {
      const PlannedTable& table = plan_[place];
      if (taken_[place] || !std::ranges::all_of(table.successors, [&](std::size_t s) { return plan_[s].finished(); }))
        continue;
      auto job = std::make_shared<Job>(share_for(place));
      if (job->memory == 0) continue;
      job->lock = FileLock::try_take(table_path(options_.dir, options_.variant.rules, options_.metric, table.material));
      if (job->lock) return begin(std::move(job));
      if (!held_elsewhere) held_elsewhere = place;
    }
    if (held_elsewhere && busy_threads_ == 0 && !announced_wait_[*held_elsewhere]) {
      announced_wait_[*held_elsewhere] = true;
      options_.observer->on_note(
          fmt::format("waiting for {}, which another process is building", plan_[*held_elsewhere].material.name()));
    }
    return nullptr;
  }

  // The table's part of the threads and the memory. The memory is 0 if it does not fit beside those that run.
  Job share_for(std::size_t place) const {
    const Needs& needs = plan_[place].needs;
    const std::uint64_t all = options_.threads;
    const std::uint64_t threads =
        alone() ? std::clamp<std::uint64_t>(needs.entries / entries_per_busy_thread, 1, all) : all;
    const std::uint64_t wanted = std::min(needs.memory, options_.memory);
    const std::uint64_t free = options_.memory - busy_memory_;
    if (busy_threads_ + threads > all || wanted > free) return {};
    const std::uint64_t fair = threads == all || untaken() == 1 ? free : options_.memory / all * threads;
    return {place, nullptr, static_cast<int>(threads), std::clamp(fair, wanted, free), untaken() - 1};
  }

  std::shared_ptr<Job> begin(std::shared_ptr<Job> job) {
    begun_ = true;
    taken_[job->place] = true;
    busy_threads_ += job->threads;
    busy_memory_ += job->memory;
    return job;
  }

  void finish(const Job& job, const BuildResult& result) {
    options_.observer->on_finish(result);
    const std::scoped_lock guard(mutex_);
    plan_[job.place].found = {Finding::State::finished, "", result};
    busy_threads_ -= job.threads;
    busy_memory_ -= job.memory;
  }

  // Another process may have built the table before its lock came to us.
  bool still_wanted(const Job& job) {
    const PlannedTable& table = plan_[job.place];
    const bool was_bad = table.found.state == Finding::State::bad;
    const Finding found = examine(table.material, options_, was_bad ? Scrutiny::every_chunk : Scrutiny::attributes);
    if (found.state == Finding::State::bad && !options_.replace_bad) throw BadTable(found.fault);
    if (found.state != Finding::State::finished) return true;
    finish(job, found.result);
    return false;
  }

  void build(const Job& job) {
    const Material& material = plan_[job.place].material;
    BuildOptions own = options_;
    own.memory = job.memory;
    if (job.place + 1 != plan_.size()) own.trace.clear();
    options_.observer->on_start(material, job.tables_left);
    const BuildResult result = build_table(material, own);
    release_free_memory_unless_small(options_.memory);  // or it would count against the next table's budget
    finish(job, result);
  }

  // Makes tasks of all the tables that can begin but the most urgent, which is the caller's.
  std::shared_ptr<Job> dispatch() {
    std::shared_ptr<Job> own;
    guarded([&] {
      own = claim();
      while (const std::shared_ptr<Job> job = own ? claim() : nullptr) tasks_.run([this, job] { work(job); });
    });
    return own;
  }

  void work(std::shared_ptr<Job> job) {
    for (; job; job = dispatch()) {
      guarded([&] {
        if (still_wanted(*job)) build(*job);
      });
      job->lock.reset();
    }
  }

  // After a failure no table begins, but those that run may finish.
  void guarded(const std::function<void()>& step) {
    try {
      step();
    } catch (...) {
      const std::scoped_lock guard(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
  }

  Plan& plan_;
  const BuildOptions& options_;
  std::mutex mutex_;
  std::vector<bool> taken_;  // finished, or running here
  std::vector<bool> announced_wait_;
  std::vector<std::size_t> by_urgency_;
  bool begun_ = false;
  int busy_threads_ = 0;
  std::uint64_t busy_memory_ = 0;
  std::exception_ptr failure_;
  TaskGroup tasks_;
};

// Throws unless the plan can be carried out.
void prepare(Plan& plan, const BuildOptions& options) {
  scrutinise(plan, options);
  for (const PlannedTable& table : plan)
    if (table.finished()) sweep_up_after(table.material, options);
  if (std::ranges::all_of(plan, &PlannedTable::finished)) return;
  if (const std::string lack = shortage(plan, options); !lack.empty()) throw Error(lack);
  make_folder(options.dir / name_of(options.variant.rules));
  if (!options.scratch.empty()) make_folder(options.scratch);
}

}  // namespace

std::vector<BuildResult> build_tables(std::span<const Material> materials, const BuildOptions& options) {
  BuildObserver silent;
  Team one_process;
  BuildOptions own = settled(options);
  if (own.observer == nullptr) own.observer = &silent;
  if (own.team == nullptr) own.team = &one_process;
  Team& team = *own.team;

  Plan plan;
  run_on_threads(own.threads, [&] {
    plan = make_plan(materials, own);
    fit_budget_to_machine(plan, own);
    // All ranks keep to the least of their budgets, so that they decide alike.
    own.memory = -team.maxima({-static_cast<std::int64_t>(own.memory)})[0];
    for (PlannedTable& table : plan) table.needs = estimate_needs(table.material, own);
    if (team.leads()) prepare(plan, own);
    Schedule schedule(plan, own);
    if (team.size() == 1)
      schedule.run_alone();
    else
      schedule.run_in_team(team);
  });

  std::vector<BuildResult> results;
  for (PlannedTable& table : plan) results.push_back(std::move(table.found.result));
  return results;
}

}  // namespace ducktb
