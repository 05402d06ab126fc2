#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "builder/trace.h"

namespace ducktb {

// Runs one table's parallel loops. Given a trace, it adds to it how long each task took.
// Every task waits for the loop before its own.
class Tasks {
 public:
  Tasks(const std::filesystem::path& trace, std::string_view table);

  void run(std::size_t count, const std::function<void(std::size_t)>& task) {
    run_loop(TableTrace::Loop::parallel, count, task);
  }

  // For work too small to be a task for each index.
  template <class Visit>
  void run_in_groups(std::size_t count, std::size_t group, Visit visit) {
    run_loop(TableTrace::Loop::groups, (count + group - 1) / group, [&](std::size_t number) {
      for (std::size_t at = number * group; at < std::min(count, (number + 1) * group); ++at) visit(at);
    });
  }

  // Fills `chosen` with the items that pass the test, in their order.
  template <class Item, class Test>
  void select(const std::vector<Item>& items, std::size_t group, std::vector<Item>& chosen, Test test) {
    chosen.resize(items.size());
    std::vector<std::size_t> ends((items.size() + group - 1) / group);
    run_loop(TableTrace::Loop::even, ends.size(), [&](std::size_t number) {
      std::size_t end = number * group;
      for (const Item& item : std::span(items).subspan(end, std::min(group, items.size() - end)))
        if (test(item)) chosen[end++] = item;
      ends[number] = end;
    });
    std::size_t size = 0;
    for (std::size_t number = 0; number < ends.size(); ++number)
      for (std::size_t at = number * group; at < ends[number]; ++at) chosen[size++] = chosen[at];
    chosen.resize(size);
  }

  void begin_phase(std::string_view name);

 private:
  void run_loop(TableTrace::Loop loop, std::size_t count, const std::function<void(std::size_t)>& task);

  std::optional<TableTrace> trace_;
};

}  // namespace ducktb
