#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "builder/plan/plan.h"

// A trace in memory. builder/trace.h describes the file.

namespace ducktb::replay {

// Neighbouring tasks that each take the same time.
struct TaskRun {
  float time = 0;
  std::uint32_t count = 1;
};

// How a loop changes with the number of threads. A round has a fixed number of tasks for each. In a placing round,
// the first task gives the chunks of the round before their places in the file, one after another.
enum class Shape : std::uint8_t { fixed, even, round, placing_round };

// A serial stretch, and then a loop or none.
struct Stretch {
  std::string_view phase;
  double serial = 0;
  std::vector<TaskRun> tasks;
  Shape shape = Shape::fixed;

  double work() const {
    double sum = serial;
    for (const TaskRun& run : tasks) sum += static_cast<double>(run.time) * run.count;
    return sum;
  }
};

using Stretches = std::vector<Stretch>;

inline double work_of(const Stretches& stretches) {
  double sum = 0;
  for (const Stretch& stretch : stretches) sum += stretch.work();
  return sum;
}

class TracedBuild {
 public:
  explicit TracedBuild(const std::filesystem::path& path) {
    std::ifstream file(path);
    if (!file) throw Error(fmt::format("cannot read {}", path.string()));
    std::size_t number = 0;
    try {
      for (std::string line; ++number, std::getline(file, line);) read_line(line);
    } catch (const Error& error) {
      throw Error(fmt::format("{}, line {}: {}; give a file from build --trace", path.string(), number, error.what()));
    }
    if (plan.empty()) throw Error(fmt::format("{} has no table: trace a build that has work to do", path.string()));
    for (std::size_t place = 0; place < plan.size(); ++place)
      if (reading_[place].phase != "end")
        throw Error(fmt::format("{} was not finished in {}: trace a build that runs to its end",
                                plan[place].material.name(), path.string()));
  }
  TracedBuild(const TracedBuild&) = delete;
  TracedBuild& operator=(const TracedBuild&) = delete;

  BuildOptions options;  // the threads, rules and metric
  double start = 0;
  Plan plan;
  std::vector<Stretches> tables;  // by place in the plan

 private:
  // How far a table's lines have come.
  struct Reading {
    std::string_view phase;
    Shape shape = Shape::fixed;  // of its `parallel` loops
    int stages = 0;
  };

  static std::string_view take_word(std::string_view& rest, char end = ' ') {
    const std::string_view word = rest.substr(0, rest.find(end));
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    return word;
  }

  static std::uint64_t take_number(std::string_view& rest, char end = ' ') {
    const std::string_view word = take_word(rest, end);
    std::uint64_t number = 0;
    const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || stop != word.data() + word.size()) throw Error("a number is missing");
    return number;
  }

  std::size_t place_of(std::string_view table) const {
    const auto found = places_.find(table);
    if (found == places_.end()) throw Error("the table is not in the plan");
    return found->second;
  }

  void read_line(std::string_view rest) {
    const std::string_view kind = take_word(rest);
    if (kind == "threads") {
      options.threads = std::max(1, static_cast<int>(take_number(rest)));
      options.variant.rules = take_word(rest) == name_of(Rules::duck) ? Rules::duck : Rules::orthodox;
      for (const Metric metric : {Metric::dtm, Metric::dtc, Metric::dtz, Metric::wdl})
        if (rest == name_of(metric)) options.metric = metric;
    } else if (kind == "start") {
      start = static_cast<double>(take_number(rest));
    } else if (kind == "plan" && options.threads != 0) {
      read_plan(rest);
    } else if (kind == "table") {
      current_ = place_of(rest);
    } else if (kind == "phase" && !plan.empty()) {
      begin_phase(*phases_.emplace(rest).first);
    } else if (kind == "serial" && !plan.empty()) {
      open_stretch().serial += static_cast<double>(take_number(rest));
    } else if ((kind == "parallel" || kind == "groups" || kind == "even") && !plan.empty()) {
      read_loop(rest, kind == "parallel" ? reading_[current_].shape : kind == "even" ? Shape::even : Shape::fixed);
    } else {
      throw Error("this is not a line of a trace");
    }
  }

  // A table of one stage fills its file while it compresses. One of several does so first thing in writing.
  void begin_phase(std::string_view phase) {
    Reading& table = reading_[current_];
    const bool compresses = phase == title_of(Phase::compressing);
    const bool has_compressed = phase == title_of(Phase::writing) && table.phase == title_of(Phase::compressing);
    table.phase = phase;
    table.stages += compresses ? 1 : 0;
    table.shape = compresses || phase == title_of(Phase::set_up) ? Shape::round : Shape::fixed;
    if (!has_compressed) return;
    if (table.stages > 1) {
      table.shape = Shape::placing_round;
      return;
    }
    for (Stretch& stretch : tables[current_])
      if (stretch.phase == title_of(Phase::compressing) && stretch.shape == Shape::round)
        stretch.shape = Shape::placing_round;
  }

  void read_plan(std::string_view rest) {
    const std::string_view name = take_word(rest);
    std::string_view sides = name;
    const std::string_view white_side = take_word(sides, 'v');
    PlannedTable table;
    table.material = Material(white_side, sides);
    table.needs.entries = take_number(rest);
    table.needs.memory = take_number(rest);
    while (!rest.empty()) table.successors.push_back(place_of(take_word(rest)));
    places_.emplace(name, plan.size());
    plan.push_back(std::move(table));
    tables.emplace_back();
    reading_.emplace_back();
  }

  void read_loop(std::string_view rest, Shape shape) {
    Stretch& stretch = open_stretch();
    stretch.shape = shape;
    stretch.tasks.reserve(std::ranges::count(rest, ' ') + 1);
    while (!rest.empty()) {
      std::string_view task = take_word(rest);
      const auto time = static_cast<float>(take_number(task, '/'));
      const auto count = static_cast<std::uint32_t>(task.empty() ? 1 : take_number(task));
      if (count == 0) throw Error("a run has no task");
      stretch.tasks.push_back({time / static_cast<float>(count), count});
    }
  }

  Stretch& open_stretch() {
    Stretches& table = tables[current_];
    if (table.empty() || !table.back().tasks.empty() || table.back().phase != reading_[current_].phase)
      table.emplace_back().phase = reading_[current_].phase;
    return table.back();
  }

  std::map<std::string, std::size_t, std::less<>> places_;
  std::set<std::string> phases_;  // holds the names that the stretches view
  std::vector<Reading> reading_;
  std::size_t current_ = 0;
};

}  // namespace ducktb::replay
