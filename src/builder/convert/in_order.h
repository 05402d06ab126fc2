#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "platform/parallel.h"

namespace ducktb {

// Runs make(0) to make(count - 1) on all threads, a round at a time. While one round is made, take(results, done) gets
// the last one, on one thread, so that what it writes does not depend on the number of threads.
template <class Make, class Take>
void make_in_order(std::uint64_t count, Make make, Take take) {
  constexpr std::uint64_t tasks_per_thread = 16;
  std::vector<decltype(make(count))> ready;
  for (std::uint64_t first = 0; first < count || !ready.empty(); first += ready.size()) {
    decltype(ready) made(std::min(tasks_per_thread * worker_count(), count - first));
    parallel_for(1 + made.size(), [&](std::size_t task) {
      if (task == 0) return take(std::move(ready), first);
      made[task - 1] = make(first + task - 1);
    });
    ready = std::move(made);
  }
}

}  // namespace ducktb
