#include "builder/solve/waves.h"

#include "platform/parallel.h"

namespace ducktb {
namespace {

// A step is small enough to be its task's number.
std::uint64_t task_of(const Waves::Step& step) {
  return std::uint64_t{step.node} << 32 | static_cast<std::uint32_t>(step.wave << 16 | step.parts << 8 | step.part);
}

Waves::Step step_of(std::uint64_t task) {
  const auto field = [task](int shift, unsigned mask) { return static_cast<int>(task >> shift & mask); };
  return {static_cast<std::uint32_t>(task >> 32), field(16, 0xffff), field(8, 0xff), field(0, 0xff)};
}

}  // namespace

void Waves::run(std::span<const std::uint32_t> first_side, int count, const Work& work) {
  for (std::size_t node = 0; node < waits_.size(); ++node)
    waits_[node].neighbours.store(neighbours_[node].size(), std::memory_order_relaxed);
  std::vector<std::uint64_t> first_tasks;
  for (const std::uint32_t node : first_side) first_tasks.push_back(task_of({node}));

  parallel_feed(first_tasks, [&](std::uint64_t task, const AddTask& add) {
    Step step = step_of(task);
    Wait& wait = waits_[step.node];
    if (step.parts == 0) {
      wait.neighbours.store(neighbours_[step.node].size(), std::memory_order_relaxed);
      step.parts = work.begin(step);
      wait.parts.store(step.parts, std::memory_order_relaxed);
      for (int part = 1; part < step.parts; ++part) add(task_of({step.node, step.wave, step.parts, part}));
    }
    if (step.parts != 0) {
      work.run_part(step);
      if (--wait.parts != 0) return;
      work.join(step);
    }
    if (step.wave + 1 == count) return;
    for (const std::uint32_t neighbour : neighbours_[step.node])
      if (--waits_[neighbour].neighbours == 0) add(task_of({neighbour, step.wave + 1}));
  });
}

}  // namespace ducktb
