#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <queue>
#include <random>
#include <vector>

#include "builder/sharing.h"
#include "traced_build.h"

namespace ducktb::replay {

// Plays tables on simulated cores as Schedule and parallel_for do on real ones. Each running table has a core of its
// own, which does its serial work, and helps no other table while it waits for the end of a loop. Any other core joins
// some loop that has tasks left, and stays until it has none.
class Machine {
 public:
  struct Span {
    double began = 0;
    double ended = 0;
  };

  // `barrier` is what beginning and ending a loop costs. Joining one costs a fifth of that.
  Machine(const Plan& plan, const std::vector<Stretches>& tables, const BuildOptions& options, double barrier)
      : plan_(plan), sharing_(plan, options), barrier_(barrier), cores_(options.threads), idle_(cores_) {
    for (const Stretches& stretches : tables) tables_.emplace_back().stretches = &stretches;
  }

  // Returns the time at which the last table is finished.
  double run() {
    dispatch();
    for (employ_idle_cores(); !events_.empty(); employ_idle_cores()) {
      const Event event = events_.top();
      events_.pop();
      now_ = event.time;
      if (event.kind == Event::serial_done)
        open_loop(event.place);
      else
        take_tasks(event.place, event.kind);
    }
    return now_;
  }

  Span span_of(std::size_t place) const { return tables_[place].span; }
  std::size_t most_side_by_side() const { return most_running_; }

 private:
  struct Event {
    enum Kind : std::uint8_t { serial_done, owner_is_free, helper_is_free };

    double time;
    std::size_t place;
    Kind kind;

    bool operator>(const Event& other) const { return time > other.time; }
  };

  struct Table {
    const Stretches* stretches = nullptr;
    bool claimed = false;
    bool finished = false;
    Allotment allotment;
    Span span;
    std::size_t stretch = 0;
    // Of its loop:
    std::size_t tasks = 0;
    std::size_t left = 0;
    std::size_t stride = 1;
    std::size_t run = 0;
    std::size_t taken_of_run = 0;
    std::size_t cores = 0;
  };

  void dispatch() {
    const auto is_finished = [&](std::size_t place) { return tables_[place].finished; };
    for (const std::size_t place : sharing_.by_urgency()) {
      Table& table = tables_[place];
      if (table.claimed || !std::ranges::all_of(plan_[place].successors, is_finished)) continue;
      const bool is_last = std::ranges::count(tables_, false, &Table::claimed) == 1;
      const std::optional<Allotment> allotment = sharing_.allot(plan_[place].needs, is_last);
      if (!allotment) continue;
      table.claimed = true;
      sharing_.take(table.allotment = *allotment);
      without_core_.push_back(place);
      most_running_ = std::max(most_running_, ++running_);
    }
  }

  void employ_idle_cores() {
    for (; idle_ != 0 && !without_core_.empty(); --idle_, without_core_.pop_front()) {
      tables_[without_core_.front()].span.began = now_;
      begin_stretch(without_core_.front(), 0);
    }
    for (; idle_ != 0 && !open_.empty(); --idle_) {
      const std::size_t place = open_[random_() % open_.size()];
      ++tables_[place].cores;
      events_.push({now_ + barrier_ / 5 + next_stride(place), place, Event::helper_is_free});
    }
  }

  void begin_stretch(std::size_t place, double delay) {
    const Table& table = tables_[place];
    const double serial = table.stretch < table.stretches->size() ? (*table.stretches)[table.stretch].serial : 0;
    events_.push({now_ + delay + serial, place, Event::serial_done});
  }

  void open_loop(std::size_t place) {
    Table& table = tables_[place];
    if (table.stretch == table.stretches->size()) return finish(table);
    table.tasks = table.run = table.taken_of_run = 0;
    for (const TaskRun& run : (*table.stretches)[table.stretch].tasks) table.tasks += run.count;
    table.left = table.tasks;
    table.stride = std::clamp<std::size_t>(table.tasks / (cores_ * 32), 1, 16);
    table.cores = 1;
    if (table.left != 0) open_.push_back(place);
    take_tasks(place, Event::owner_is_free);
  }

  void take_tasks(std::size_t place, Event::Kind core) {
    Table& table = tables_[place];
    if (table.left != 0) return events_.push({now_ + next_stride(place), place, core});
    if (core == Event::helper_is_free) ++idle_;
    if (--table.cores != 0) return;
    ++table.stretch;
    begin_stretch(place, table.tasks > 1 && cores_ > 1 ? barrier_ : 0);
  }

  // Takes the loop's next few tasks, and returns their time.
  double next_stride(std::size_t place) {
    Table& table = tables_[place];
    const std::vector<TaskRun>& runs = (*table.stretches)[table.stretch].tasks;
    double time = 0;
    for (std::size_t wanted = std::min(table.stride, table.left); wanted != 0;) {
      const TaskRun& run = runs[table.run];
      const std::size_t taken = std::min(wanted, run.count - table.taken_of_run);
      time += static_cast<double>(run.time) * static_cast<double>(taken);
      wanted -= taken;
      table.left -= taken;
      table.taken_of_run = (table.taken_of_run + taken) % run.count;
      if (table.taken_of_run == 0) ++table.run;
    }
    if (table.left == 0) std::erase(open_, place);
    return time;
  }

  void finish(Table& table) {
    table.finished = true;
    table.span.ended = now_;
    sharing_.give_back(table.allotment);
    --running_;
    ++idle_;
    dispatch();
  }

  const Plan& plan_;
  Sharing sharing_;
  double barrier_;
  std::size_t cores_;
  std::size_t idle_;
  std::vector<Table> tables_;
  std::deque<std::size_t> without_core_;
  std::vector<std::size_t> open_;  // the tables whose loops have tasks left
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::minstd_rand random_;  // unseeded, so that a replay gives the same figures each time
  double now_ = 0;
  std::size_t running_ = 0;
  std::size_t most_running_ = 0;
};

}  // namespace ducktb::replay
