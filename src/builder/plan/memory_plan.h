#pragma once

#include "builder/options.h"
#include "builder/store/tile_store.h"

namespace ducktb {

// How one table's build spends a rank's budget. The cache of smaller tables makes way for the tiles, and they for a
// slab.
class MemoryPlan {
 public:
  // Tables side by side each have a part of the options' memory.
  MemoryPlan(const Tiling& tiling, const BuildOptions& options, std::uint64_t budget);

  std::uint64_t common() const { return common_; }
  std::uint64_t without_paging() const;
  std::uint64_t least() const;
  // A packed table's chunks are so dear that the cache then takes all that it can, unless cells are made of them once.
  std::uint64_t cache_bytes(bool reads_packed) const;
  // Common cells have a cache of their own, from which the chunks that they are made of cannot push them.
  std::uint64_t common_cell_bytes() const { return least_cache_; }
  // What stays in it from one stage to the next.
  std::uint64_t kept_cache_bytes() const { return kept_cache_; }
  std::uint64_t slab_bytes() const;
  TileBudget tile_budget() const;
  std::uint64_t journal_bytes() const { return journal_; }

 private:
  std::uint64_t spare() const { return budget_ - std::min(budget_, overhead_ + journal_ + kept_cache_); }

  std::uint64_t budget_;
  std::uint64_t whole_process_;
  std::uint64_t common_ = 0;    // the program, and its threads' scratch space
  std::uint64_t overhead_ = 0;  // that, the graph and the journal's index
  std::uint64_t tiles_ = 0;
  std::uint64_t least_tiles_ = 0;
  std::uint64_t cache_ = 0;
  std::uint64_t least_cache_ = 0;
  std::uint64_t cache_beside_cells_ = 0;
  std::uint64_t kept_cache_ = 0;
  std::uint64_t slab_ = 0;
  std::uint64_t least_slab_ = 0;
  std::uint64_t journal_ = 0;  // a small table's saved work stays in memory until a checkpoint is due
  bool ample_ = false;
  Squares squares_ = Squares::none;
};

}  // namespace ducktb
