#include "probe/chunk_cache.h"

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>
#include <stdexcept>
#include <thread>
#include <utility>

namespace ducktb {

struct ChunkCache::Resident : std::enable_shared_from_this<Resident> {
  Resident(const CachedChunks& owner, Index place, Chunk inflated)
      : chunk(std::move(inflated)), home(owner), slot(owner.slots_[place]) {}
  std::size_t bytes() const { return sizeof(Resident) + chunk.shape().bytes(); }

  Chunk chunk;
  const CachedChunks& home;
  CachedChunks::Slot& slot;
  std::atomic<bool> used = false;
};

// Keeps a slot's chunk from being freed, for a few instructions.
class ChunkCache::Pin {
 public:
  Pin(const ChunkCache& cache, const CachedChunks::Slot& slot) {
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

void ChunkCache::set_aside(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  set_aside_ = std::min(set_aside_ + bytes, most_bytes_ / 2);
  make_room(0);
}

void ChunkCache::shrink_to(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes < bytes_) make_room(most_bytes_ - set_aside_ - bytes);
}

std::size_t ChunkCache::bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

void ChunkCache::insert(const std::shared_ptr<Resident>& resident) {
  const std::scoped_lock lock(mutex_);
  if (resident->bytes() > most_bytes_ - set_aside_ || resident->slot.load() != nullptr) return;
  make_room(resident->bytes());
  queue_.push_back(resident);
  bytes_ += resident->bytes();
  ++resident->home.cached_;
  resident->slot.store(resident.get());
}

void ChunkCache::make_room(std::size_t bytes) {
  while (bytes_ + bytes > most_bytes_ - set_aside_) {
    // One round at most, since readers may mark chunks as fast as this clears them.
    for (std::size_t chances = queue_.size(); chances > 0 && queue_.front()->used.exchange(false); --chances) {
      queue_.push_back(queue_.front());
      queue_.pop_front();
    }
    evict(*queue_.front());
    queue_.pop_front();
  }
}

void ChunkCache::evict(const Resident& victim) {
  victim.slot.store(nullptr);
  for (const Hazard& hazard : hazards_)
    while (hazard.resident.load() == &victim) std::this_thread::yield();
  bytes_ -= victim.bytes();
  victim.home.note_eviction(victim.slot);
}

CachedChunks::CachedChunks(ChunkCache& cache, Index chunks, std::function<Chunk(Index)> load)
    : cache_(cache), load_(std::move(load)) {
  void* zeros = ::mmap(nullptr, chunks * sizeof(Slot), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (zeros == MAP_FAILED) throw std::bad_alloc();
  slots_ = {static_cast<Slot*>(zeros), chunks};
}

CachedChunks::~CachedChunks() {
  const std::scoped_lock lock(cache_.mutex_);
  std::erase_if(cache_.queue_, [this](const auto& resident) {
    if (&resident->home == this) cache_.evict(*resident);
    return &resident->home == this;
  });
  ::munmap(slots_.data(), slots_.size_bytes());
}

bool CachedChunks::read(Index number, std::size_t offset, Entry& entry) const {
  const ChunkCache::Pin pin(cache_, slots_[number]);
  if (pin.resident() == nullptr) return false;
  const Chunk& cached = pin.resident()->chunk;
  // The square is read only once the gap is known, which would be a second wait for memory.
  if (cached.shape().duck) __builtin_prefetch(&cached.bytes(square_dataset)[offset]);
  entry = cached[offset];
  return true;
}

std::shared_ptr<const Chunk> CachedChunks::chunk(Index number) const {
  if (number >= slots_.size()) throw std::out_of_range("a chunk beyond the table's end was asked for");
  if (const ChunkCache::Pin pin(cache_, slots_[number]); pin.resident() != nullptr)
    return {pin.resident()->shared_from_this(), &pin.resident()->chunk};
  const auto resident = std::make_shared<ChunkCache::Resident>(*this, number, load_(number));
  cache_.insert(resident);
  return {resident, &resident->chunk};
}

// A large table that has gone out of use gives its empty slots' pages back. Those of seven men would take gigabytes,
// so they go back one by one.
void CachedChunks::note_eviction(const Slot& slot) const {
  constexpr std::size_t worth_a_system_call = std::size_t{64} << 10;
  constexpr std::size_t worth_one_for_each_page = std::size_t{64} << 20;
  std::span<Slot> empty = slots_;
  if (--cached_ != 0) {
    if (slots_.size_bytes() < worth_one_for_each_page) return;
    const std::size_t in_a_page = ::sysconf(_SC_PAGESIZE) / sizeof(Slot);
    empty = slots_.subspan((&slot - slots_.data()) / in_a_page * in_a_page);
    empty = empty.first(std::min(in_a_page, empty.size()));
    if (std::ranges::any_of(empty, [](const Slot& each) { return each.load() != nullptr; })) return;
  }
  if (slots_.size_bytes() >= worth_a_system_call) ::madvise(empty.data(), empty.size_bytes(), MADV_DONTNEED);
}

}  // namespace ducktb
