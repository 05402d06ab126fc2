#pragma once

#include <array>

#include "table/layout.h"

namespace ducktb::packed {

// What the men's squares alone tell of 64 entries in a run. The last man of the index stands on each in turn.
struct Scene {
  int men = 0;
  std::array<std::uint8_t, max_table_men> squares{};  // by axis, but for the last man
  Bitboard positions = 0;                             // no two men share a square, and like pieces rise
  Bitboard decided = 0;                               // those of them where nothing can save the other side's king
  std::array<std::uint8_t, 64> attacked{};            // the men that an enemy attacks, a bit for each axis
  Bitboard empty = 0;                                 // but for the last man
  Bitboard threatened = 0;                            // Duck rules: the positions in which that king can be captured
  std::array<Bitboard, 64> paths;                     // for those alone: the squares that all such captures pass

  Bitboard coded() const { return positions & ~decided; }
  // Where a Duck leaves the king safe.
  Bitboard shields(Square lane) const {
    if (contains(threatened, lane)) return paths[lane];
    return men == 2 ? all_squares : empty & ~bit(lane);
  }
};

// The scenes of one table. It refers to the variant and the layout.
class Scenery {
 public:
  Scenery(const Variant& variant, const Layout& layout);

  const Layout& layout() const { return layout_; }
  bool has_duck() const { return variant_.has_duck(); }

  // `first` is a multiple of 64.
  Scene scene(Index first) const;
  // The entry of a decided position.
  Entry decided_entry() const { return Entry::uniform(has_duck() ? Score::win(1) : Score::illegal()); }
  // The index of the same position with like pieces in rising order of square.
  Index in_rising_order(Index index) const;
  // The lanes of a row that in_rising_order() leaves where they are.
  Bitboard rising_lanes(Index first) const;
  // These two take a row, a block or a chunk; the first also one entry.
  bool has_rising(Index first, Index entries) const {
    return in_rising_order(first + entries - 1) == first + entries - 1;
  }
  bool has_coded(Index first, Index entries) const;
  // The longest run of entries, up to `most`, that in_rising_order() keeps together.
  std::size_t unsorted_run(std::size_t most) const;
  bool has_like_pieces() const { return like_axes_ != 0; }

 private:
  bool follows_like(int axis) const { return contains(like_axes_, axis); }
  Bitboard positions_in(const Position& men) const;

  const Variant& variant_;
  const Layout& layout_;
  int last_axis_;
  std::uint64_t like_axes_ = 0;  // those of the pieces that are like the one before
};

}  // namespace ducktb::packed
