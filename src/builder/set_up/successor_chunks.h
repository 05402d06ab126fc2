#pragma once

#include <map>
#include <mutex>

#include "builder/solve/tiling.h"
#include "probe/chunk_cache.h"
#include "table/folded_slice.h"

namespace ducktb {

// Tables by their material, which may be either way round.
class ChunkFiles {
 public:
  virtual ~ChunkFiles() = default;
  virtual const Layout& layout_of(const Material& material) const = 0;
  virtual Chunk read_chunk(const Layout& layout, Index number) const = 0;
};

// The chunks of the smaller tables, cached in the order that the set-up reads best. Safe from many threads.
class SuccessorChunks {
 public:
  struct Order {
    bool swapped = false;  // the last two axes, since a run along the last but one takes a cache line for each number
    int face = -1;         // if not -1, only this rank of what is then the last axis but one: where a pawn has promoted
    bool folded = false;   // a whole FoldedSlice for each cell, since a tile with inner kings reads a little of many
    auto operator<=>(const Order&) const = default;
  };
  struct View {
    View(ChunkCache& cache, const ChunkFiles& files, const Layout& layout, Order order);

    FoldedSlice slice;
    CachedChunks chunks;
  };

  SuccessorChunks(const ChunkFiles& files, ChunkCache& cache, const Tiling& tiling)
      : rules(tiling.variant().rules),
        metric(tiling.metric()),
        folds_(tiling.order().folds_like_pieces && tiling.order().outer_kings < 2),
        files_(files),
        cache_(cache) {}

  const Layout& layout_of(const Material& material) const { return files_.layout_of(material); }
  bool folds(const Layout& layout) const { return folds_ && layout.pieces() > 2; }
  const View& view(const Layout& layout, Order order);
  // Every stage reads those of a pawn's capture again. No thread may be reading.
  void keep_only_pawnless(int most_men);

  const Rules rules;
  const Metric metric;

 private:
  bool folds_;
  const ChunkFiles& files_;
  ChunkCache& cache_;
  std::mutex views_mutex_;
  std::map<std::pair<const Layout*, Order>, View> views_;
};

}  // namespace ducktb
