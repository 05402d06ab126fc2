#pragma once

#include "builder/set_up/successor_chunks.h"
#include "builder/solve/stages.h"

namespace ducktb {

class SuccessorTracks;

// Turns what the smaller tables say about a stage's captures and exits into tracks in the journal.
// After it, the passes need no other table.
class SetUp {
 public:
  SetUp(const Tiling& tiling, const Stages& stages, std::uint32_t stage, SuccessorChunks& successors, Journal& journal);

  // A tile with both kings inside reads from every king pair of the smaller tables. Loaded ahead, these cells are
  // shared out among the threads; else each thread's first job would load them all.
  struct CommonCell {
    const CachedChunks* view;
    Index number;
  };
  std::vector<CommonCell> common_cells() const;

  std::uint64_t jobs() const { return tile_jobs_ + promoting_tiles_.size(); }
  // Safe from many threads. Neighbouring jobs read the same chunks.
  void run(std::uint64_t job) const;

 private:
  void list_promoting_tiles();
  void save(SuccessorTracks& tracks, TileId id) const;
  void record_captures(TileId id) const;
  void record_exits(TileId id, bool promotions) const;

  const Tiling& tiling_;
  const Stages& stages_;
  std::span<const std::uint32_t> placements_;
  SuccessorChunks& successors_;
  Journal& journal_;
  std::uint64_t tile_jobs_;
  std::vector<std::string> promotions_;  // by pawn
  std::vector<TileId> promoting_tiles_;
};

}  // namespace ducktb
