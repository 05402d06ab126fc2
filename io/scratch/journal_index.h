#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ducktb {

// Where one append lies. Its key decides which of a rank's files that is.
struct JournalPlace {
  std::uint64_t offset : 42 = 0;
  std::uint64_t rank : 20 = 0;
  std::uint64_t used : 1 = 0;
  std::uint64_t untold : 1 = 0;  // the other ranks have not heard of it
};

// A key's last append. Each append names the one before it on disk, so the index does not grow with their number.
struct JournalHead {
  std::uint64_t key = 0;
  JournalPlace place;
  std::uint32_t size = 0;   // of this append
  std::uint32_t total = 0;  // of all of the key's
};

constexpr std::uint64_t scramble_key(std::uint64_t key) {
  key = (key ^ key >> 32) * 0x9e3779b97f4a7c15;
  key = (key ^ key >> 29) * 0x9e3779b97f4a7c15;
  return key ^ key >> 32;
}

// Heads by key, in one array with linear probing: under half the memory of std::unordered_map.
class JournalIndex {
 public:
  // `place.used` is 0 for an unknown key.
  JournalHead find(std::uint64_t key) const { return slots_.empty() ? JournalHead{} : slots_[slot_of(key)]; }

  void set(const JournalHead& head) {
    if (5 * (used_ + 1) > 4 * slots_.size()) grow();
    JournalHead& slot = slots_[slot_of(head.key)];
    used_ += slot.place.used == 0 ? 1 : 0;
    slot = head;
  }

  // Unused ones included.
  std::span<JournalHead> slots() { return slots_; }

 private:
  std::size_t slot_of(std::uint64_t key) const {
    std::size_t slot = (scramble_key(key) >> 32) * slots_.size() >> 32;
    while (slots_[slot].place.used != 0 && slots_[slot].key != key) slot = slot + 1 == slots_.size() ? 0 : slot + 1;
    return slot;
  }

  void grow() {
    std::vector<JournalHead> old(slots_.size() + slots_.size() / 2 + 16);
    old.swap(slots_);
    for (const JournalHead& head : old)
      if (head.place.used != 0) slots_[slot_of(head.key)] = head;
  }

  std::vector<JournalHead> slots_;
  std::size_t used_ = 0;
};

}  // namespace ducktb
