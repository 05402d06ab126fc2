#include "counted_allocations.h"

#include <cstdlib>
#include <new>

namespace ducktb::testing {
namespace {

AllocationWatch*& current_watch() {
  thread_local AllocationWatch* watch = nullptr;
  return watch;
}

}  // namespace

AllocationWatch::AllocationWatch(std::size_t allowed) : allowed_(allowed) { current_watch() = this; }
AllocationWatch::~AllocationWatch() { current_watch() = nullptr; }

}  // namespace ducktb::testing

// Not inlined, or g++ sees free() on what came from new, and warns.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ducktb::testing::AllocationWatch* watch = ducktb::testing::current_watch();
  return watch == nullptr || watch->admit() ? std::malloc(size == 0 ? 1 : size) : nullptr;
}

[[gnu::noinline]] void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
