#include "analysis/colour_groups.h"

#include <algorithm>

namespace ducktb {

ColourGroups::ColourGroups(const Variant& variant, const Layout& layout, bool swapped) : layout_(layout) {
  for (int axis = layout.pawns() + 2; axis < layout.material().men(); ++axis)
    if (variant.pieces[layout.axes()[axis].kind].colour_bound()) axes_.push_back(axis);
  if (axes_.size() < 2) return;
  for (unsigned light = 0; light < 1U << axes_.size(); ++light) {
    const std::string name = name_of(light, swapped);
    groups_.push_back(std::ranges::find(names_, name) - names_.begin());
    if (groups_.back() == names_.size()) names_.push_back(name);
  }
}

std::string ColourGroups::name_of(unsigned light, bool swapped) const {
  std::string many;
  std::string few;
  for (std::size_t piece = 0; piece < axes_.size(); ++piece) {
    const Axis axis = layout_.axes()[axes_[piece]];
    const bool upper = (axis.color == white) != swapped;
    ((light >> piece & 1) != 0 ? many : few) += upper ? axis.kind : static_cast<char>(axis.kind - 'A' + 'a');
  }
  std::ranges::sort(many);
  std::ranges::sort(few);
  if (many.size() < few.size() || (many.size() == few.size() && few < many)) many.swap(few);
  if (few.empty()) return "same colour";
  return axes_.size() == 2 ? "opposite colours" : many + " apart from " + few;
}

std::uint64_t ColourGroups::arrangements(unsigned light, Bitboard free) const {
  std::array<int, 2> left{count(free & ~light_squares), count(free & light_squares)};
  std::uint64_t ways = 1;
  for (std::size_t piece = 0; piece < axes_.size(); ++piece) ways *= left[light >> piece & 1]--;
  for (int other = 0; other < layout_.pieces() - static_cast<int>(axes_.size()); ++other)
    ways *= left[0] + left[1] - other;
  return ways;
}

std::vector<std::uint64_t> ColourGroups::touching_placements() const {
  std::vector<std::uint64_t> totals(names_.size());
  const PawnPlacements& placements = layout_.placements();
  for (Index placement = 0; placement < placements.size(); ++placement) {
    Bitboard free = all_squares;
    for (int pawn = 0; pawn < layout_.pawns(); ++pawn) free ^= bit(placements[placement][pawn]);
    for (const Square king : SquaresOf(free))
      for (const Square other : SquaresOf(neighbours(king) & free))
        for (unsigned light = 0; light < groups_.size(); ++light)
          totals[groups_[light]] += placements.weight(placement) * arrangements(light, free ^ bit(king) ^ bit(other));
  }
  return totals;
}

}  // namespace ducktb
