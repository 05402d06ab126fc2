#pragma once

#include <cstdint>
#include <numeric>
#include <random>

namespace ducktb {

// A seeded order of the numbers below `size` in which every beginning is spread evenly: it walks round in steps
// of about 0.618 of the size. It needs no memory, and is the same with every standard library.
class Shuffle {
 public:
  Shuffle(std::uint64_t size, std::uint64_t seed) : size_(size) {
    std::mt19937_64 random(seed);
    start_ = random() % size;
    step_ = size / 1000 * 618 + size % 1000 * 618 / 1000 + random() % (size / 256 + 1);
    while (std::gcd(step_, size) != 1) ++step_;
  }

  std::uint64_t size() const { return size_; }
  std::uint64_t operator[](std::uint64_t place) const {
    return static_cast<std::uint64_t>((start_ + static_cast<__uint128_t>(place) * step_) % size_);
  }

 private:
  std::uint64_t size_;
  std::uint64_t start_ = 0;
  std::uint64_t step_ = 1;
};

}  // namespace ducktb
