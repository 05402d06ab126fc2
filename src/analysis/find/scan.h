#pragma once

#include <vector>

#include "analysis/find/images.h"
#include "analysis/find/thinning.h"
#include "probe/tablebase.h"

namespace ducktb {

// A placement whose entry meets a query. Its place is its index, or lies past the table's end if the table leaves it
// out because the kings touch.
struct Prospect {
  Index place = 0;
  Entry entry;
};

// Applies the filters that need no search, 64 entries at a time. A block is a chunk's worth of places.
class Scan {
 public:
  Scan(const Tablebase& tables, const TableFile& table, const Query& query, const Images& images);

  Index places() const { return layout_.size() + 2 * touching_per_side_; }
  Index blocks() const { return (places() + layout_.chunk_entries() - 1) >> layout_.chunk_bits(); }
  // False if the block is known to give nothing, without reading it.
  bool may_yield(Index block, const Thinning& thinning) const;
  std::vector<Prospect> prospects(Index block, const Thinning& thinning) const;

  // The block's prospects on the whole board, each counted overcount() times.
  std::uint64_t weight(Index block) const;
  std::uint64_t overcount() const { return layout_.symmetries().size() * layout_.repeats(); }

  // In the order of the axes.
  Position men_at(Index place) const;

 private:
  // Places that differ in the last man's square alone.
  struct Row {
    Index first;
    Position men;      // at the first place
    Bitboard squares;  // those of the last man that give a prospect, wherever the query wants the men
    std::uint64_t weight;
    const Chunk* chunk;  // null if the kings touch
  };
  struct TouchingCell {
    Color to_move;
    Index placement;
    KingPair kings;
  };

  void list_touching_pairs();
  TouchingCell touching_cell(Index place) const;
  template <class Visit>
  void for_each_row(Index block, Visit visit) const;

  const Tablebase& tables_;
  const TableFile& table_;
  const Layout& layout_;
  const Query& query_;
  const Images& images_;
  std::optional<Color> side_;  // in the file's colours
  Index row_entries_;          // 1 in KvK, whose last man has no axis of its own
  std::vector<KingPair> touching_pairs_;
  Index touching_per_side_ = 0;
};

}  // namespace ducktb
