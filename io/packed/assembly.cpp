#include "io/packed/assembly.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "io/packed/block_coder.h"
#include "table/value_runs.h"

namespace ducktb::packed {
namespace {

// Evenly spaced entries.
struct Stretch {
  Index first;
  std::size_t entries;
  std::size_t stride = 1;
};

// The places in rising order of the entries from `index` on, within one block. `like` pieces end the index.
Stretch rising_stretch(const Scenery& scenery, Index index, int like, Index block_entries) {
  const Index first = scenery.in_rising_order(index);
  if (like < 2) return {first, scenery.unsorted_run(block_entries)};
  // The last man keeps his place in that order until he meets a like one.
  const Index lane = index & 63;
  Index end = 64;
  int shift = 0;
  for (int other = 1; other < like; ++other) {
    const Index square = index >> 6 * other & 63;
    if (square <= lane) continue;
    end = std::min(end, square);
    shift += 6;
  }
  return {first, std::min(end - lane, ((~first & (block_entries - 1)) >> shift) + 1), std::size_t{1} << shift};
}

// A chunk's datasets follow each other, as planes with a byte for each entry.
void copy_entries(const Chunk& from, Stretch stretch, Chunk& to, std::size_t offset) {
  const std::uint8_t* source = from.bytes(score_dataset).data() + (stretch.first & (from.shape().entries - 1));
  std::uint8_t* target = to.bytes(score_dataset).data() + offset;
  const int planes = to.shape().duck ? 2 * to.shape().score_bytes + 1 : to.shape().score_bytes;
  for (int plane = 0; plane < planes; ++plane) {
    const std::uint8_t* const read = source + plane * from.shape().entries;
    std::uint8_t* const written = target + plane * to.shape().entries;
    if (stretch.stride == 1) {
      std::memcpy(written, read, stretch.entries);
    } else {
      for (std::size_t entry = 0; entry < stretch.entries; ++entry) written[entry] = read[entry * stretch.stride];
    }
  }
}

// Gives the entries whose last two men fall, which are 0 so far, those in which the two have changed places.
void mirror_last_men(Chunk& chunk) {
  std::array<std::uint8_t, 4096> swapped{};
  for (std::size_t first = 0; first < chunk.shape().bytes(); first += swapped.size()) {
    std::uint8_t* const bytes = chunk.bytes(score_dataset).data() + first;
    std::copy_n(bytes, swapped.size(), swapped.begin());
    swap_last_axes(swapped);
#pragma omp simd
    for (std::size_t at = 0; at < swapped.size(); ++at) bytes[at] |= swapped[at];
  }
}

void fill_unused_squares(Chunk& chunk) {
  if (!chunk.shape().duck) return;
  const Bytes squares(chunk.bytes(square_dataset).begin(), chunk.bytes(square_dataset).end());
  store_squares(chunk.bytes(gap_dataset), squares.data(), chunk.bytes(square_dataset));
}

}  // namespace

Chunk assemble_chunk(const Scenery& scenery, const ChunkShape& shape, Index number, const BlockSource& source) {
  const int bits = block_bits(scenery.layout());
  const std::span<const Axis> pieces = scenery.layout().axes().last(scenery.layout().pieces());
  const auto like = static_cast<int>(pieces.empty() ? 0 : std::ranges::count(pieces, pieces.back()));
  Chunk chunk(shape);
  std::map<Index, std::shared_ptr<const Chunk>> blocks;
  auto block = blocks.end();
  for (std::size_t offset = 0; offset < shape.entries;) {
    if (like >= 2 && offset % 64 == 0) offset += offset / 64 % 64;
    const Stretch stretch = rising_stretch(scenery, number * shape.entries + offset, like, Index{1} << bits);
    const Index wanted = stretch.first >> bits;
    if (block == blocks.end() || block->first != wanted) block = blocks.try_emplace(wanted).first;
    if (!block->second) block->second = source(wanted);
    copy_entries(*block->second, stretch, chunk, offset);
    offset += stretch.entries;
  }
  if (like >= 2) mirror_last_men(chunk);
  fill_unused_squares(chunk);
  return chunk;
}

bool agrees_where_rising(const Scenery& scenery, Index number, const Values& values, const Chunk& dense) {
  const ChunkShape& shape = dense.shape();
  Chunk chunk(shape, values);
  if (scenery.has_like_pieces()) {
    for (std::size_t row = 0; row < shape.entries; row += 64) {
      const std::size_t repeated = count(~scenery.rising_lanes(number * shape.entries + row));
      copy_entries(dense, {row, repeated}, chunk, row);
    }
    fill_unused_squares(chunk);
  }
  return std::memcmp(chunk.bytes(score_dataset).data(), dense.bytes(score_dataset).data(), shape.bytes()) == 0;
}

}  // namespace ducktb::packed
