#pragma once

#include "io/packed/packed_file.h"
#include "kernels/runs/chunk_source.h"
#include "probe/chunk_cache.h"

namespace ducktb {

// Both sides of a packed table. The one that its file leaves out is one merge away, over `tables`, which give this
// table too. It is safe from many threads, and its caller holds no lock.
class PackedTable {
 public:
  PackedTable(const PackedFile& file, const ChunkSource& tables, ChunkCache& cache);

  // `location` is the position's. It decodes as little as it can.
  Entry entry(const Position& position, const Location& location) const;
  // With the bytes of the dense file, or else it throws BadTable.
  Chunk chunk(Index number) const;

 private:
  Entry stored_entry(Index index) const;
  Chunk stored_chunk(Index number) const;

  const PackedFile& file_;
  const ChunkSource& tables_;
  std::size_t block_entries_;
  std::size_t part_entries_;
  Index first_block_;
  // A block is decoded from its start, so one entry needs only its first parts. For each part of the stored side, this
  // has its block up to the end of that part.
  CachedChunks beginnings_;
};

}  // namespace ducktb
