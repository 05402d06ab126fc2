#include "platform/system_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <new>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace ducktb {
namespace {

constexpr std::uint64_t small_process_bytes = 192 << 20;
constexpr std::uint64_t most_kept_by_a_heap = 64 << 20;
constexpr std::uint64_t largest_heap_block = 4 << 20;

}  // namespace

HugePages::HugePages(std::size_t bytes) : size_(std::max<std::size_t>(bytes, 1)) {
  data_ = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data_ == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  madvise(data_, size_, MADV_HUGEPAGE);
#endif
}

HugePages::~HugePages() { munmap(data_, size_); }

void HugePages::release(std::size_t part) const {
  madvise(static_cast<std::byte*>(data_) + part * part_bytes, part_bytes, MADV_DONTNEED);
}

std::uint64_t resident_bytes() {
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void release_free_memory_unless_small(std::uint64_t budget) {
  if (resident_bytes() > std::min(small_process_bytes, budget / 8)) release_free_memory();
}

void keep_free_memory([[maybe_unused]] std::uint64_t budget, [[maybe_unused]] int threads) {
#ifdef __GLIBC__
  // Each thread has its own heap.
  const std::uint64_t kept = std::min(most_kept_by_a_heap, budget / 64 / threads);
  if (kept < largest_heap_block) return;
  mallopt(M_TRIM_THRESHOLD, static_cast<int>(kept));
  mallopt(M_MMAP_THRESHOLD, static_cast<int>(largest_heap_block));
#endif
}

}  // namespace ducktb
