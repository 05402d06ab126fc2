#pragma once

#include "builder/solve/tiling.h"
#include "platform/system_memory.h"
#include "table/chunk.h"
#include "table/folded_slice.h"

namespace ducktb {

// The values of some king pairs, with like pieces once. It turns a table that was solved in another order into
// that of its file: tiles are scattered into it, and runs of the file's index are gathered from it.
class Slab {
 public:
  static std::uint64_t bytes_per_pair(const Tiling& tiling);

  // The pairs' numbers rise. All entries start as draws.
  Slab(const Tiling& tiling, Color to_move, Index placement, std::vector<Index> pairs);

  // The tiles that have its entries, or have them with the colours swapped.
  std::vector<TileId> sources(bool swapped) const;
  // Safe from many threads with one `swapped`.
  void scatter(TileId id, bool swapped, const Values& tile);
  // Fills all of `values`, which are draws, with the entries from `first` on.
  void gather(Index first, Values& values) const;

 private:
  struct Turned;
  int axis_of(int man, bool swapped) const;
  void scatter_image(const TileShape& shape, bool swapped, Symmetry symmetry, const Values& tile);
  void scatter_pieces(const Turned& turned, std::size_t from, Index to, const Values& tile);
  void scatter_row(const Turned& turned, std::size_t from, Index to, const Values& tile);
  void gather_rows(Index first_in_slab, Values& values) const;
  void repeat_row(std::size_t from, std::size_t to, Values& values) const;
  void copy_out(Index from, std::size_t count, Values& values, std::size_t to) const;

  const Tiling& tiling_;
  const Layout& layout_;
  FoldedSlice slice_;
  Color to_move_;
  Index placement_;
  std::vector<Index> numbers_;
  std::vector<KingPair> pairs_;
  HugePages memory_;
  bool has_duck_;
  std::uint16_t* score_;
  std::uint16_t* second_ = nullptr;
  std::uint8_t* square_ = nullptr;
};

}  // namespace ducktb
