#pragma once

#include <cstddef>
#include <cstdint>

namespace ducktb {

// Untouched memory, in huge pages where the system grants them. Each page lands on the NUMA node of the thread
// that first writes to it.
class HugePages {
 public:
  explicit HugePages(std::size_t bytes);
  ~HugePages();
  HugePages(const HugePages&) = delete;
  HugePages& operator=(const HugePages&) = delete;

  void* data() const { return data_; }
  std::size_t size() const { return size_; }

  // Threads may give its parts back side by side. What is left over goes back at the end.
  std::size_t parts() const { return size_ / part_bytes; }
  void release(std::size_t part) const;

 private:
  static constexpr std::size_t part_bytes = std::size_t{16} << 20;

  void* data_;
  std::size_t size_;
};

// The whole process's, or 0 where the system does not tell.
std::uint64_t resident_bytes();

// Hands freed heap memory back to the system, so that it stops counting against the budget.
void release_free_memory();
// A process that is small, and far below its budget, keeps it: small tables would spend a tenth of their time on
// having the same pages mapped again.
void release_free_memory_unless_small(std::uint64_t budget);
// Lets the allocator keep up to a 64th of the budget for reuse. It holds for the whole process.
void keep_free_memory(std::uint64_t budget, int threads);

}  // namespace ducktb
