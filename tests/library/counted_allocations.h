#pragma once

#include <cstddef>

namespace ducktb::testing {

// This suite replaces operator new, for libducktb too. While one of these lives, it watches its own thread.
class AllocationWatch {
 public:
  // Allocations after the first `allowed` throw std::bad_alloc.
  explicit AllocationWatch(std::size_t allowed = static_cast<std::size_t>(-1));
  AllocationWatch(const AllocationWatch&) = delete;
  AllocationWatch& operator=(const AllocationWatch&) = delete;
  ~AllocationWatch();

  std::size_t count() const { return count_; }
  bool admit() { return count_++ < allowed_; }

 private:
  std::size_t allowed_;
  std::size_t count_ = 0;
};

}  // namespace ducktb::testing
