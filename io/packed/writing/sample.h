#pragma once

#include "io/packed/block_coder.h"
#include "io/packed/writing/training.h"

namespace ducktb::packed {

// Blocks and rows that are spread evenly over one side, or over its sampled_cells(). They are the same for both sides.
class Sample {
 public:
  Sample(const Scenery& scenery, Color to_move, ChunkReader read);

  struct Block {
    Index first;
    std::shared_ptr<const Chunk> chunk;
    std::size_t offset;  // of the first entry in the chunk
  };

  const Scenery& scenery() const { return scenery_; }
  std::size_t entries_per_block() const { return block_entries(scenery_.layout()); }

  // Both pass over those in which no position has its like pieces in rising order.
  Block next_block();
  std::size_t any_row(const Block& block);

  // Below `limit`.
  std::size_t random(std::size_t limit);

 private:
  bool has_positions(Index first) const;

  const Scenery& scenery_;
  Color to_move_;
  ChunkReader read_;
  std::vector<Layout::Cell> cells_;
  std::uint64_t blocks_ = 0;
  std::uint64_t state_;
};

// The neighbours that between them hold most of the values, judged on this many blocks.
Distances choose_distances(Sample& sample, std::size_t blocks);

}  // namespace ducktb::packed
