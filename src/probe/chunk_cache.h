#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "table/chunk.h"

namespace ducktb {

// Inflated chunks, up to a bound, evicted by the second-chance rule. A hit writes only to a cache line of the CPU's
// own: the reader announces the chunk there (a hazard pointer), and an evictor waits until nobody announces it.
class ChunkCache {
  struct Resident;

 public:
  // Where one chunk of one table is, while it is cached. It outlives its use of the cache.
  using Slot = std::atomic<Resident*>;

  explicit ChunkCache(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  // These two give nothing if the chunk is not cached.
  bool read(const Slot& slot, std::size_t offset, Entry& entry) const;
  std::shared_ptr<const Chunk> find(const Slot& slot) const;
  // Keeps the chunk if it fits the bound at all.
  std::shared_ptr<const Chunk> insert(Slot& slot, Chunk chunk);

  std::size_t bytes() const;

 private:
  class Pin;
  struct alignas(128) Hazard {
    std::atomic<const Resident*> resident = nullptr;
  };

  void evict_one();

  mutable std::array<Hazard, 128> hazards_;
  mutable std::mutex mutex_;  // guards the rest, and every change of a slot
  std::deque<std::shared_ptr<Resident>> queue_;
  std::size_t bytes_ = 0;
  std::size_t most_bytes_;
};

}  // namespace ducktb
