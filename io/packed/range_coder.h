#pragma once

#include <cstdint>

#include "base/bytes.h"

// Binary arithmetic coding. A chance is that of a yes, in 65536ths, from 1 to 65535.

namespace ducktb::packed {

class RangeEncoder {
 public:
  [[gnu::always_inline]] bool code(unsigned chance, bool yes) {
    const std::uint64_t split = (range_ >> 16) * chance;
    if (!yes) raise(split);
    range_ = yes ? split : range_ - split;
    if (range_ >> 32 == 0) [[unlikely]] {
      emit(4);
      range_ <<= 32;
    }
    return yes;
  }

  // Ends on the number with the most zeros at its end. They are left out, since the decoder supplies them.
  Bytes finish() {
    raise(-low_ & (std::bit_floor(range_) - 1));
    emit(4);
    while (!bytes_.empty() && bytes_.back() == 0) bytes_.pop_back();
    return std::move(bytes_);
  }

 private:
  void raise(std::uint64_t by) {
    low_ += by;
    if (low_ < by) [[unlikely]]
      carry();
  }
  [[gnu::noinline]] void carry() {
    for (auto byte = bytes_.rbegin(); ++*byte == 0;) ++byte;
  }
  [[gnu::noinline]] void emit(int bytes) {
    for (; bytes > 0; --bytes, low_ <<= 8) bytes_.push_back(static_cast<std::uint8_t>(low_ >> 56));
  }

  Bytes bytes_;
  std::uint64_t low_ = 0;
  std::uint64_t range_ = ~std::uint64_t{0};
};

// Any bytes decode to something.
class RangeDecoder {
 public:
  explicit RangeDecoder(ByteSpan bytes) : rest_(bytes) { take(8); }

  [[gnu::always_inline]] bool code(unsigned chance, bool /*unknown*/) {
    if (range_ >> 32 == 0) [[unlikely]] {
      take(4);
      range_ <<= 32;
    }
    const std::uint64_t split = (range_ >> 16) * chance;
    if (point_ < split) {
      range_ = split;
      return true;
    }
    point_ -= split;
    range_ -= split;
    return false;
  }

 private:
  [[gnu::noinline]] void take(int bytes) {
    for (; bytes > 0; --bytes) {
      point_ <<= 8;
      if (rest_.empty()) continue;
      point_ |= rest_.front();
      rest_ = rest_.subspan(1);
    }
  }

  ByteSpan rest_;
  std::uint64_t point_ = 0;
  std::uint64_t range_ = ~std::uint64_t{0};
};

}  // namespace ducktb::packed
