#pragma once

#include <string>
#include <vector>

#include "table/layout.h"

namespace ducktb {

constexpr Bitboard light_squares = 0x55aa55aa55aa55aa;

// Sorts a table's positions by which of their colour-bound pieces share a colour. Whether that colour is the light or
// the dark one changes with a mirror, so it does not count.
class ColourGroups {
 public:
  // The names have White's pieces in upper case, or Black's if `swapped`.
  ColourGroups(const Variant& variant, const Layout& layout, bool swapped);

  // None with fewer than two such pieces.
  const std::vector<std::string>& names() const { return names_; }
  // The position's men are in the order of the layout's axes.
  std::size_t group_of(const Position& position) const {
    unsigned light = 0;
    for (std::size_t piece = 0; piece < axes_.size(); ++piece)
      light |= static_cast<unsigned>(is_light(position.slots[axes_[piece]].square)) << piece;
    return groups_[light];
  }
  // For each group, the whole board's placements in which the kings touch, times the layout's repeats().
  std::vector<std::uint64_t> touching_placements() const;

 private:
  std::string name_of(unsigned light, bool swapped) const;
  std::uint64_t arrangements(unsigned light, Bitboard free) const;

  const Layout& layout_;
  std::vector<int> axes_;
  std::vector<std::size_t> groups_;  // by the set of pieces on light squares
  std::vector<std::string> names_;
};

}  // namespace ducktb
