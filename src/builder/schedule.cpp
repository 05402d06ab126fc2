#include "builder/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "builder/output/packing.h"
#include "builder/plan/shortage.h"
#include "builder/trace.h"
#include "io/table_file.h"
#include "platform/system_memory.h"

namespace ducktb {
namespace {

constexpr std::chrono::milliseconds lock_poll_interval{50};

bool asked_to_stop(const BuildOptions& options) { return options.is_signalled() || options.is_past_deadline(); }

[[noreturn]] void throw_stopped_between_tables() {
  throw Stopped("stopped; the finished tables are saved, and the same command resumes");
}

std::uint64_t least_free_disk(const BuildOptions& options) {
  const FreeDisk free = free_disk_for(options);
  return std::min(free.for_tables, free.for_scratch);
}

std::string trace_heading(const Plan& plan, const BuildOptions& options) {
  std::string text = fmt::format("threads {} {} {}\nstart {}\n", options.threads, name_of(options.variant.rules),
                                 name_of(options.metric), take_thread_time());
  for (const PlannedTable& table : plan) {
    if (table.finished()) continue;
    text += fmt::format("plan {} {} {}", table.material.name(), table.needs.entries,
                        table.needs.memory - table.needs.common_memory);
    for (const std::size_t successor : table.successors)
      if (!plan[successor].finished()) text += ' ' + plan[successor].material.name();
    text += '\n';
  }
  return text;
}

}  // namespace

Schedule::Schedule(Plan& plan, const BuildOptions& options)
    : plan_(plan), options_(options), sharing_(plan, options), announced_wait_(plan.size()) {
  for (const PlannedTable& table : plan) states_.push_back(table.has_work_left() ? State::waiting : State::finished);
  if (is_traced()) begin_trace(options.trace, trace_heading(plan, options));
  for (std::size_t place = 0; place < plan.size(); ++place)
    if (plan[place].found.state == Finding::State::bad && !options.replace_bad)
      fail(place, std::make_exception_ptr(BadTable(plan[place].found.fault)));
}

void Schedule::run_alone() {
  for (;;) {
    work(dispatch());
    tasks_.wait();
    const bool stopping = stop_ || asked_to_stop(options_);
    if (failure_ && (stopping || waiting() == 0)) std::rethrow_exception(failure_);
    if (stop_) std::rethrow_exception(stop_);
    if (waiting() == 0) return;
    if (stopping) throw_stopped_between_tables();
    std::this_thread::sleep_for(lock_poll_interval);
  }
}

void Schedule::run_in_team() {
  enum Order : std::int8_t { none = -4, done, stop, wait };  // or a place in the plan
  Team& team = *options_.team;
  for (;;) {
    const std::shared_ptr<Job> job = team.leads() ? claim() : nullptr;
    if (job) release(*job);  // none runs beside it
    if (const std::optional<BuildResult> found = job ? find_finished(*job) : std::nullopt) {
      carry_out(*job, found);
      continue;
    }
    std::int64_t order = !team.leads() ? none : waiting() == 0 ? done : asked_to_stop(options_) ? stop : wait;
    if (job) order = static_cast<std::int64_t>(job->place);
    if (failure_ && (order == done || order == stop)) std::rethrow_exception(failure_);
    order = team.maxima({order})[0];
    if (order == done) return;
    if (order == stop) throw_stopped_between_tables();
    if (order == wait)
      std::this_thread::sleep_for(lock_poll_interval);
    else if (job)
      carry_out(*job, std::nullopt);
    else
      build_table(plan_[order].material, options_, options_.memory);
  }
}

std::size_t Schedule::waiting() const { return std::ranges::count(states_, State::waiting); }

// Its lock stands for the table in any kind of file.
std::filesystem::path Schedule::dense_path(std::size_t place) const {
  return table_path(options_.dir, options_.variant.rules, options_.metric, plan_[place].material);
}

// Nothing if the table does not fit beside those that run.
std::optional<Allotment> Schedule::allot(std::size_t place) const {
  const std::optional<Allotment> allotment = sharing_.allot(plan_[place].needs, waiting() == 1);
  const Allotment& busy = sharing_.busy();
  if (allotment && busy.threads != 0 && busy.disk + allotment->disk > least_free_disk(options_)) return std::nullopt;
  return allotment;
}

// The most urgent table that can begin now, locked; null if there is none.
std::shared_ptr<Schedule::Job> Schedule::claim() {
  const std::scoped_lock guard(mutex_);
  // The first table begins whatever the time, so that even the shortest runs add up.
  if (stop_ || (begun_ && asked_to_stop(options_))) return nullptr;
  const auto is_finished = [&](std::size_t place) { return states_[place] == State::finished; };
  std::optional<std::size_t> held_elsewhere;
  for (const std::size_t place : sharing_.by_urgency()) {
    if (states_[place] != State::waiting || !std::ranges::all_of(plan_[place].successors, is_finished)) continue;
    const std::optional<Allotment> allotment = allot(place);
    if (!allotment) continue;
    if (auto lock = FileLock::try_take(dense_path(place))) {
      if (!dense_copies_.empty() && allotment->disk > least_free_disk(options_)) remove_dense_copies(true);
      begun_ = true;
      states_[place] = State::running;
      sharing_.take(*allotment);
      return std::make_shared<Job>(Job{place, *allotment, waiting(), std::move(lock)});
    }
    if (!held_elsewhere) held_elsewhere = place;
  }
  if (held_elsewhere && sharing_.busy().threads == 0 && !announced_wait_[*held_elsewhere]) {
    announced_wait_[*held_elsewhere] = true;
    options_.observer->on_note(
        fmt::format("waiting for {}, which another process is building", plan_[*held_elsewhere].material.name()));
  }
  return nullptr;
}

void Schedule::release(const Job& job) {
  const std::scoped_lock guard(mutex_);
  sharing_.give_back(job.allotment);
}

void Schedule::finish(const Job& job, const BuildResult& result) {
  options_.observer->on_finish(result);
  const std::scoped_lock guard(mutex_);
  plan_[job.place].found = {Finding::State::finished, "", result};
  states_[job.place] = State::finished;
  if (leaves_packed(options_)) dense_copies_.push_back(job.place);
  remove_dense_copies(false);
}

void Schedule::remove_dense_copies(bool needed_ones_too) {
  std::vector<bool> needed(plan_.size());
  for (std::size_t place = 0; place < plan_.size(); ++place)
    if (!needed_ones_too && (states_[place] == State::waiting || states_[place] == State::running))
      for (const std::size_t successor : plan_[place].successors) needed[successor] = true;
  std::erase_if(dense_copies_, [&](std::size_t place) {
    if (!needed[place]) remove_dense_copy(plan_[place].material, options_);
    return !needed[place];
  });
}

void Schedule::fail(std::size_t place, const std::exception_ptr& failure) {
  const std::scoped_lock guard(mutex_);
  if (!failure_) failure_ = failure;
  states_[place] = State::failed;
  const auto has_failed = [&](std::size_t successor) { return states_[successor] == State::failed; };
  for (std::size_t later = place; later < plan_.size(); ++later)
    if (states_[later] == State::waiting && std::ranges::any_of(plan_[later].successors, has_failed))
      states_[later] = State::failed;
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    // If nothing else is to come, the exception says it soon enough.
    if (failure != failure_ || waiting() != 0 || sharing_.busy().threads != 0)
      options_.observer->on_failure(plan_[place].material, error.what());
  }
}

// Another process may have built the table before its lock came to us.
std::optional<BuildResult> Schedule::find_finished(const Job& job) const {
  const PlannedTable& table = plan_[job.place];
  const bool was_bad = table.found.state == Finding::State::bad;
  const Finding found = examine(table.material, options_, was_bad ? Scrutiny::every_chunk : Scrutiny::attributes);
  if (found.state == Finding::State::bad && !options_.replace_bad) throw BadTable(found.fault);
  return found.state == Finding::State::finished ? std::optional(found.result) : std::nullopt;
}

// A table is packed at once, while its smaller tables are still dense.
void Schedule::carry_out(const Job& job, std::optional<BuildResult> result) {
  const PlannedTable& table = plan_[job.place];
  const std::uint64_t memory = job.allotment.memory == sharing_.memory_for_tables()
                                   ? options_.memory
                                   : job.allotment.memory + table.needs.common_memory;
  if (!result || leaves_packed(options_)) options_.observer->on_start(table.material, job.tables_left);
  if (!result) {
    result = build_table(table.material, options_, memory);
    release_free_memory_unless_small(options_.memory);  // or it would count against the next table's budget
    if (is_traced()) TableTrace(options_.trace, table.material.name()).flush();
  }
  if (leaves_packed(options_)) {
    const auto began = BuildOptions::Clock::now();
    result->file_bytes = pack_beside_dense(table.material, options_, memory, result->built);
    result->phase_seconds.back() += std::chrono::duration<double>(BuildOptions::Clock::now() - began).count();
  }
  finish(job, *result);
}

// Makes tasks of all the tables that can begin but the most urgent, which is the caller's.
std::shared_ptr<Schedule::Job> Schedule::dispatch() {
  std::shared_ptr<Job> own;
  try {
    own = claim();
    while (const std::shared_ptr<Job> job = own ? claim() : nullptr) tasks_.run([this, job] { work(job); });
  } catch (...) {  // the folder takes no lock, so no table can begin
    const std::scoped_lock guard(mutex_);
    stop_ = std::current_exception();
  }
  return own;
}

void Schedule::work(std::shared_ptr<Job> job) {
  for (; job; job = dispatch()) {
    std::exception_ptr failure;
    try {
      if (is_traced()) take_thread_time();  // what this thread did before was for other tables
      carry_out(*job, find_finished(*job));
    } catch (const Stopped&) {
      const std::scoped_lock guard(mutex_);
      stop_ = std::current_exception();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    release(*job);
    if (failure) fail(job->place, failure);
    job->lock.reset();
  }
}

}  // namespace ducktb
