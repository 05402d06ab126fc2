#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "table/chunk.h"
#include "table/layout.h"

namespace ducktb {

class CachedChunks;

// Inflated chunks, up to a bound, evicted by the second-chance rule. A hit writes only to a cache line of the CPU's
// own: the reader announces the chunk there (a hazard pointer), and an evictor waits until nobody announces it.
// It is used through CachedChunks.
class ChunkCache {
 public:
  explicit ChunkCache(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  // Leaves so much of the bound, but never more than half, to something else.
  void set_aside(std::size_t bytes);
  // Evicts what is beyond this, for now.
  void shrink_to(std::size_t bytes);
  std::size_t bytes() const;

 private:
  friend CachedChunks;
  struct Resident;
  class Pin;
  struct alignas(128) Hazard {
    std::atomic<const Resident*> resident = nullptr;
  };

  void insert(const std::shared_ptr<Resident>& resident);
  void make_room(std::size_t bytes);
  void evict(const Resident& victim);

  mutable std::array<Hazard, 128> hazards_;
  mutable std::mutex mutex_;  // guards the rest, and every change of a slot
  std::deque<std::shared_ptr<Resident>> queue_;
  std::size_t bytes_ = 0;
  std::size_t set_aside_ = 0;
  std::size_t most_bytes_;
};

// The numbered chunks of a table, or of some view of one, behind a cache that outlives them. Safe from many threads.
class CachedChunks {
 public:
  // `load` is called with no lock held, so it may use the cache too.
  CachedChunks(ChunkCache& cache, Index chunks, std::function<Chunk(Index)> load);
  CachedChunks(const CachedChunks&) = delete;
  CachedChunks& operator=(const CachedChunks&) = delete;
  ~CachedChunks();

  std::shared_ptr<const Chunk> chunk(Index number) const;
  // False if the chunk is not cached. It takes no lock and allocates nothing.
  bool read(Index number, std::size_t offset, Entry& entry) const;
  Entry entry(Index number, std::size_t offset) const {
    Entry found;
    return read(number, offset, found) ? found : (*chunk(number))[offset];
  }

 private:
  friend ChunkCache;
  using Slot = std::atomic<ChunkCache::Resident*>;

  void note_eviction(const Slot& slot) const;

  ChunkCache& cache_;
  std::function<Chunk(Index)> load_;
  std::span<Slot> slots_;  // by number, in pages that take no memory until they are written
  mutable Index cached_ = 0;
};

// One thread's hold on the chunks that it used last, which spares a walk over related positions the cache's atomic
// operations. They are held beyond the cache's bound, and it must not outlive their CachedChunks.
class HeldChunks {
 public:
  explicit HeldChunks(std::size_t most_chunks) : held_(most_chunks) {}

  // It holds until the next call.
  const Chunk& chunk(const CachedChunks& chunks, Index number) {
    // Fibonacci hashing: the product's high bits depend on every bit of the number.
    const std::uint64_t hash = (number + reinterpret_cast<std::uintptr_t>(&chunks)) * 0x9e3779b97f4a7c15;
    Held& held = held_[(hash >> 32) * held_.size() >> 32];
    if (held.from != &chunks || held.number != number) held = {&chunks, number, chunks.chunk(number)};
    return *held.chunk;
  }

 private:
  struct Held {
    const CachedChunks* from = nullptr;
    Index number = 0;
    std::shared_ptr<const Chunk> chunk;
  };
  std::vector<Held> held_;
};

}  // namespace ducktb
