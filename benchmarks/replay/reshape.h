#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "traced_build.h"

namespace ducktb::replay {

// Gives a table's loops the shape that they would have with another number of threads, where that is known.
// No task of a pass is split or moved, though the builder does both from eight threads on.
class Reshaper {
 public:
  Reshaper(int traced_threads, int cores) : rounds_joined_(std::max(1, cores / traced_threads)), cores_(cores) {}

  Stretches reshape(const Stretches& traced) const {
    Stretches shaped;
    for (std::size_t next = 0; next < traced.size();) {
      const Stretch& stretch = traced[next];
      if ((stretch.shape == Shape::round || stretch.shape == Shape::placing_round) && rounds_joined_ > 1) {
        next = join_rounds(traced, next, shaped);
      } else {
        shaped.push_back(stretch.shape == Shape::even ? cut_evenly(stretch) : stretch);
        ++next;
      }
    }
    return shaped;
  }

 private:
  std::size_t join_rounds(const Stretches& traced, std::size_t next, Stretches& shaped) const {
    const std::string_view phase = traced[next].phase;
    const Shape shape = traced[next].shape;
    const bool places = shape == Shape::placing_round;
    const auto goes_on = [&] {
      return next < traced.size() && traced[next].phase == phase && traced[next].shape == shape;
    };
    float placing = 0;
    while (goes_on()) {
      Stretch joined{phase, 0, {{std::exchange(placing, 0), 1}}};
      for (int round = 0; round < rounds_joined_ && goes_on(); ++round, ++next) {
        const std::vector<TaskRun>& tasks = traced[next].tasks;
        if (places) placing += tasks[0].time * static_cast<float>(tasks[0].count);
        joined.serial += traced[next].serial;
        joined.tasks.insert(joined.tasks.end(), tasks.begin() + (places ? 1 : 0), tasks.end());
      }
      shaped.push_back(std::move(joined));
    }
    shaped.push_back({phase, placing, {}});
    return next;
  }

  Stretch cut_evenly(Stretch stretch) const {
    constexpr float least_task = 10'000;
    for (TaskRun& run : stretch.tasks) {
      const float parts = std::clamp(std::floor(run.time / least_task), 1.0F, static_cast<float>(cores_));
      run = {run.time / parts, run.count * static_cast<std::uint32_t>(parts)};
    }
    return stretch;
  }

  int rounds_joined_;
  int cores_;
};

}  // namespace ducktb::replay
