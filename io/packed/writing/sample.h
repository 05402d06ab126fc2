#pragma once

#include "io/packed/block_coder.h"
#include "io/packed/writing/training.h"

namespace ducktb::packed {

// Blocks and rows that are spread evenly over one side, and are the same for both.
class Sample {
 public:
  Sample(const Scenery& scenery, Color to_move, ChunkReader read)
      : scenery_(scenery), to_move_(to_move), read_(std::move(read)) {}

  struct Block {
    Index first;
    std::shared_ptr<const Chunk> chunk;
    std::size_t offset;  // of the first entry in the chunk
    Entry operator()(std::size_t at) const { return (*chunk)[offset + at]; }
  };

  const Scenery& scenery() const { return scenery_; }
  std::size_t entries_per_block() const { return block_entries(scenery_.layout()); }

  Block next_block() {
    const Layout& layout = scenery_.layout();
    const Index block = scaled(++blocks_ * golden_ratio, layout.entries_per_side() / entries_per_block());
    const Index first = layout.first_of(to_move_, 0, 0) + block * entries_per_block();
    return {first, read_(first >> layout.chunk_bits()), first % layout.chunk_entries()};
  }

  // Below `limit`.
  std::size_t random(std::size_t limit) {
    state_ = state_ * 6364136223846793005 + 1;
    return scaled(state_, limit);
  }

 private:
  static constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  static std::uint64_t scaled(std::uint64_t fraction, std::uint64_t limit) { return (fraction >> 32) * limit >> 32; }

  const Scenery& scenery_;
  Color to_move_;
  ChunkReader read_;
  std::uint64_t blocks_ = 0;
  std::uint64_t state_ = golden_ratio;
};

// The neighbours that between them hold most of the values, judged on this many blocks.
Distances choose_distances(Sample& sample, std::size_t blocks);

}  // namespace ducktb::packed
