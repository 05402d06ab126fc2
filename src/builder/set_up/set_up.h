#pragma once

#include "builder/set_up/successor_chunks.h"
#include "builder/solve/tiling.h"

namespace ducktb {

// Turns what the smaller tables say about captures and exits into tracks in the journal.
// After it, the passes need no other table.
class SetUp {
 public:
  SetUp(const Tiling& tiling, SuccessorChunks& successors, Journal& journal);

  std::uint64_t jobs() const { return tile_jobs_ + promoting_tiles_.size(); }
  // Safe from many threads. Neighbouring jobs read the same chunks.
  void run(std::uint64_t job) const;

 private:
  void list_promoting_tiles();
  void record_captures(TileId id) const;
  void record_exits(TileId id, bool promotions) const;

  const Tiling& tiling_;
  SuccessorChunks& successors_;
  Journal& journal_;
  std::uint64_t tile_jobs_;
  std::vector<TileId> promoting_tiles_;
};

}  // namespace ducktb
