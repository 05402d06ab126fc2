#include "probe/chunk_cache.h"

#include <sched.h>

#include <thread>

namespace ducktb {

struct ChunkCache::Resident : std::enable_shared_from_this<Resident> {
  Resident(Slot& home, Chunk inflated) : chunk(std::move(inflated)), slot(home) {}
  std::size_t bytes() const { return sizeof(Resident) + chunk.shape().bytes(); }

  Chunk chunk;
  Slot& slot;
  std::atomic<bool> used = false;
};

// Keeps a slot's chunk from being freed, for a few instructions.
class ChunkCache::Pin {
 public:
  Pin(const ChunkCache& cache, const Slot& slot) {
    Resident* resident = slot.load(std::memory_order_relaxed);
    if (resident == nullptr) return;
    for (auto place = static_cast<std::size_t>(sched_getcpu());; ++place) {
      hazard_ = &cache.hazards_[place % cache.hazards_.size()];
      const Resident* none = nullptr;
      if (hazard_->resident.compare_exchange_strong(none, resident)) break;
    }
    // An evictor that emptied the slot before the announcement has not seen it.
    if (slot.load() != resident) return;
    resident_ = resident;
    if (!resident->used.load(std::memory_order_relaxed)) resident->used.store(true, std::memory_order_relaxed);
  }
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin() {
    if (hazard_ != nullptr) hazard_->resident.store(nullptr, std::memory_order_release);
  }

  Resident* resident() const { return resident_; }

 private:
  Hazard* hazard_ = nullptr;
  Resident* resident_ = nullptr;
};

bool ChunkCache::read(const Slot& slot, std::size_t offset, Entry& entry) const {
  const Pin pin(*this, slot);
  if (pin.resident() == nullptr) return false;
  const Chunk& chunk = pin.resident()->chunk;
  // The square is read only once the gap is known, which would be a second wait for memory.
  if (chunk.shape().duck) __builtin_prefetch(&chunk.bytes(square_dataset)[offset]);
  entry = chunk[offset];
  return true;
}

std::shared_ptr<const Chunk> ChunkCache::find(const Slot& slot) const {
  const Pin pin(*this, slot);
  if (pin.resident() == nullptr) return nullptr;
  return {pin.resident()->shared_from_this(), &pin.resident()->chunk};
}

std::shared_ptr<const Chunk> ChunkCache::insert(Slot& slot, Chunk chunk) {
  const auto resident = std::make_shared<Resident>(slot, std::move(chunk));
  const std::scoped_lock lock(mutex_);
  if (resident->bytes() <= most_bytes_ && slot.load() == nullptr) {
    while (bytes_ + resident->bytes() > most_bytes_) evict_one();
    queue_.push_back(resident);
    bytes_ += resident->bytes();
    slot.store(resident.get());
  }
  return {resident, &resident->chunk};
}

std::size_t ChunkCache::bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

void ChunkCache::evict_one() {
  // One round at most, since readers may mark chunks as fast as this clears them.
  for (std::size_t chances = queue_.size(); chances > 0 && queue_.front()->used.exchange(false); --chances) {
    queue_.push_back(queue_.front());
    queue_.pop_front();
  }
  const Resident* victim = queue_.front().get();
  victim->slot.store(nullptr);
  for (const Hazard& hazard : hazards_)
    while (hazard.resident.load() == victim) std::this_thread::yield();
  bytes_ -= victim->bytes();
  queue_.pop_front();
}

}  // namespace ducktb
