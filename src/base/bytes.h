#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "base/error.h"

namespace ducktb {

static_assert(std::endian::native == std::endian::little, "files and messages are written as they lie in memory");

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

template <class T>
  requires std::is_trivially_copyable_v<T>
void put(Bytes& out, const T& value) {
  const std::size_t end = out.size();
  out.resize(end + sizeof value);
  std::memcpy(out.data() + end, &value, sizeof value);
}

// Writes the length, then the items.
template <class Range>
void put_array(Bytes& out, const Range& items) {
  put<std::uint64_t>(out, items.size());
  const auto* first = reinterpret_cast<const std::uint8_t*>(items.data());
  out.insert(out.end(), first, first + items.size() * sizeof(*items.data()));
}

// Reads back what put and put_array wrote.
class ByteReader {
 public:
  explicit ByteReader(ByteSpan bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }
  ByteSpan take(std::size_t size) {
    if (size > rest_.size()) throw Error("a saved record is shorter than it says");
    const ByteSpan taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }
  template <class T>
  T get() {
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
  ByteSpan get_bytes() { return take(get<std::uint64_t>()); }
  template <class T>
  std::vector<T> get_array() {
    const ByteSpan raw = take(get<std::uint64_t>() * sizeof(T));
    std::vector<T> items(raw.size() / sizeof(T));
    if (!raw.empty()) std::memcpy(items.data(), raw.data(), raw.size());
    return items;
  }

 private:
  ByteSpan rest_;
};

}  // namespace ducktb
