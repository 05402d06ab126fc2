#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "builder/plan/plan.h"

namespace ducktb {

// What a table has of the machine. The memory leaves out what all tables of a process have in common.
struct Allotment {
  int threads = 0;
  std::uint64_t memory = 0;
  std::uint64_t disk = 0;
};

// The threads that a table counts for beside others. It could use many more, but they would often wait for the end of
// a loop, where now they help another table.
int threads_in_company(const Needs& needs, int most);

// How a plan's tables share the threads and the memory: which come first, and which may run side by side.
// The replay of a trace follows it too.
class Sharing {
 public:
  // The options are settled, and have a team.
  Sharing(const Plan& plan, const BuildOptions& options);

  const std::vector<std::size_t>& by_urgency() const { return by_urgency_; }
  std::uint64_t memory_for_tables() const { return memory_for_tables_; }
  const Allotment& busy() const { return busy_; }

  // Nothing if the table does not fit beside those that run.
  std::optional<Allotment> allot(const Needs& needs, bool is_last) const;
  void take(const Allotment& allotment);
  void give_back(const Allotment& allotment);

 private:
  std::vector<std::size_t> by_urgency_;
  int threads_;
  bool one_at_a_time_;
  std::uint64_t memory_for_tables_ = 0;
  Allotment busy_;
};

}  // namespace ducktb
