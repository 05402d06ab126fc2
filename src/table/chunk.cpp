#include "table/chunk.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "table/value_runs.h"

namespace ducktb {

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
  store_scores(&values.score[first], shape.entries, bytes(score_dataset));
  if (!shape.duck) return;
  store_gaps(&values.score[first], &values.second[first], shape.entries, bytes(gap_dataset));
  store_squares(bytes(gap_dataset), &values.square[first], bytes(square_dataset));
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
