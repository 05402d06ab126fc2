#pragma once

#include <cstring>

#include "io/deflate/huffman.h"

namespace ducktb {

// Writes up to eight bytes past its end.
class BitWriter {
 public:
  static constexpr unsigned most_bits = 56;

  explicit BitWriter(std::uint8_t* out) : out_(out) {}

  void put(std::uint64_t bits, unsigned length) {
    waiting_ |= bits << count_;
    count_ += length;
    std::memcpy(out_, &waiting_, sizeof waiting_);
    out_ += count_ / 8;
    waiting_ >>= count_ & ~7U;
    count_ %= 8;
  }
  void put(Codeword word) { put(word.bits, word.length); }
  void pad_to_byte() { put(0, (8 - count_) % 8); }
  std::uint8_t* end() const { return out_; }

 private:
  std::uint8_t* out_;
  std::uint64_t waiting_ = 0;
  unsigned count_ = 0;
};

}  // namespace ducktb
