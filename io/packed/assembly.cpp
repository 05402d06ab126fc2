#include "io/packed/assembly.h"

#include <cstring>
#include <map>

#include "io/packed/block_coder.h"
#include "table/value_runs.h"

namespace ducktb::packed {
namespace {

// A chunk's datasets follow each other, as planes with a byte for each entry.
void copy_entries(const Chunk& from, std::size_t start, Chunk& to, std::size_t offset, std::size_t count) {
  const std::uint8_t* source = from.bytes(score_dataset).data();
  std::uint8_t* target = to.bytes(score_dataset).data();
  const int planes = to.shape().duck ? 2 * to.shape().score_bytes + 1 : to.shape().score_bytes;
  for (int plane = 0; plane < planes; ++plane) {
    const std::size_t at = plane * from.shape().entries + start;
    if (count == 1) {
      target[plane * to.shape().entries + offset] = source[at];
    } else {
      std::memcpy(target + plane * to.shape().entries + offset, source + at, count);
    }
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
  const std::size_t run = scenery.unsorted_run(std::size_t{1} << bits);
  Chunk chunk(shape);
  std::map<Index, std::shared_ptr<const Chunk>> blocks;
  auto block = blocks.end();
  for (std::size_t offset = 0; offset < shape.entries; offset += run) {
    const Index index = scenery.in_rising_order(number * shape.entries + offset);
    if (block == blocks.end() || block->first != index >> bits) block = blocks.try_emplace(index >> bits).first;
    if (!block->second) block->second = source(block->first);
    copy_entries(*block->second, index & (block->second->shape().entries - 1), chunk, offset, run);
  }
  fill_unused_squares(chunk);
  return chunk;
}

bool agrees_where_rising(const Scenery& scenery, Index number, const Values& values, const Chunk& dense) {
  const ChunkShape& shape = dense.shape();
  Chunk chunk(shape, values);
  if (scenery.has_like_pieces()) {
    for (std::size_t row = 0; row < shape.entries; row += 64)
      copy_entries(dense, row, chunk, row, count(~scenery.rising_lanes(number * shape.entries + row)));
    fill_unused_squares(chunk);
  }
  return std::memcmp(chunk.bytes(score_dataset).data(), dense.bytes(score_dataset).data(), shape.bytes()) == 0;
}

}  // namespace ducktb::packed
