#include "table/chunk.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace ducktb {
namespace {

// code::gap without its branches, so that the loop over a chunk is vectorised.
inline std::uint16_t flat_gap(std::uint16_t score, std::uint16_t second) {
  const auto difference = static_cast<std::int16_t>(score - second);
  const auto distance = static_cast<std::uint16_t>(difference < 0 ? -difference : difference);
  const unsigned other_result =
      static_cast<unsigned>(score == 0) | static_cast<unsigned>(second == 0) | (distance & 1U);
  const std::uint16_t gap = other_result != 0 ? static_cast<std::uint16_t>(second + 1) : distance;
  return distance == 0 ? 0 : gap;
}

template <class Number>
void store_numbers(std::span<std::uint8_t> bytes, std::size_t entries, Number number) {
  std::uint8_t* const low = bytes.data();
  if (bytes.size() == entries) {
#pragma omp simd
    for (std::size_t i = 0; i < entries; ++i) low[i] = static_cast<std::uint8_t>(number(i));
    return;
  }
  std::uint8_t* const high = low + entries;
#pragma omp simd
  for (std::size_t i = 0; i < entries; ++i) {
    const std::uint16_t value = number(i);
    low[i] = static_cast<std::uint8_t>(value);
    high[i] = static_cast<std::uint8_t>(value >> 8);
  }
}

}  // namespace

void Values::reset(std::size_t entries) {
  score.assign(entries, code::draw);
  second.assign(entries, code::draw);
  square.assign(entries, 0);
}

void Values::set(std::size_t offset, Entry entry) {
  score[offset] = static_cast<std::uint16_t>(code::of(entry.score));
  second[offset] = static_cast<std::uint16_t>(code::of(entry.second));
  square[offset] = entry.has_exception() ? entry.square : 0;
}

Chunk::Chunk(const ChunkShape& shape, const Values& values, std::size_t first) : Chunk(shape) {
  const std::uint16_t* const score = &values.score[first];
  const std::uint16_t* const second = &values.second[first];
  const std::uint8_t* const square = &values.square[first];
  store_numbers(bytes(score_dataset), shape.entries, [=](std::size_t i) { return score[i]; });
  if (!shape.duck) return;
  store_numbers(bytes(gap_dataset), shape.entries, [=](std::size_t i) { return flat_gap(score[i], second[i]); });
  // Where there is no exception the last square is repeated, which compresses better than a constant.
  std::uint8_t* const filled = bytes(square_dataset).data();
  unsigned last = 0;
  for (std::size_t i = 0, end = shape.entries; i < end; ++i) {
    last = (last & -static_cast<unsigned>(score[i] == second[i])) | square[i];
    filled[i] = static_cast<std::uint8_t>(last);
  }
}

Values Chunk::values() const {
  Values values;
  values.reset(shape_.entries);
  for (std::size_t offset = 0; offset < shape_.entries; ++offset) values.set(offset, (*this)[offset]);
  return values;
}

std::uint64_t Chunk::checksum() const { return checksum_of(bytes_); }

std::uint64_t checksum_of(std::span<const std::uint8_t> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::uint64_t table_checksum(std::span<const std::uint64_t> chunk_checksums) {
  return XXH3_64bits(chunk_checksums.data(), chunk_checksums.size_bytes());
}

}  // namespace ducktb
