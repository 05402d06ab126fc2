#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace ducktb {

// Sweeps with no barrier between them. The nodes of two sides take turns, and all of a node's neighbours are on the
// other side. Its step begins when theirs of the wave before have ended, and so it never runs beside one of theirs.
class Waves {
 public:
  using Neighbours = std::vector<std::vector<std::uint32_t>>;

  struct Step {
    std::uint32_t node = 0;
    int wave = 0;
    int parts = 0;
    int part = 0;
  };

  struct Work {
    // Does a whole step and returns 0, or returns the number of its parts, which then run side by side.
    std::function<int(const Step&)> begin;
    std::function<void(const Step&)> run_part;
    std::function<void(const Step&)> join;  // after all of its parts
  };

  // Each node must have a neighbour, and be a neighbour of each of its own.
  explicit Waves(Neighbours neighbours) : neighbours_(std::move(neighbours)), waits_(neighbours_.size()) {}

  const Neighbours& neighbours() const { return neighbours_; }
  // Runs `count` waves in the caller's arena, and passes on an exception.
  void run(std::span<const std::uint32_t> first_side, int count, const Work& work);

 private:
  struct alignas(64) Wait {
    std::atomic<std::size_t> neighbours;
    std::atomic<int> parts;
  };

  Neighbours neighbours_;
  std::vector<Wait> waits_;
};

}  // namespace ducktb
