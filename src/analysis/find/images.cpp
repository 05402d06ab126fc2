#include "analysis/find/images.h"

#include <algorithm>

namespace ducktb {
namespace {

using AxisSquares = std::array<std::uint8_t, max_table_men>;

// Orders placements as the index does.
std::uint64_t placement_key(const AxisSquares& squares) {
  std::uint64_t key = 0;
  for (const std::uint8_t square : squares) key = key << 6 | square;
  return key;
}

AxisSquares axis_squares(const Position& men, Symmetry symmetry) {
  AxisSquares squares{};
  for (int axis = 0; axis < men.size; ++axis) squares[axis] = symmetry.table()[men.slots[axis].square];
  return squares;
}

}  // namespace

Images::Images(const Layout& layout, const Query& query)
    : layout_(layout), swapped_(query.material != layout.material()) {
  const std::span<const Axis> axes = layout.axes();
  for (int first = 0; first < std::ssize(axes); ++first)
    for (int second = first + 1; second < std::ssize(axes); ++second)
      if (axes[first] == axes[second]) like_axes_.emplace_back(first, second);

  for (const ManOnSquares& man : query.men) {
    Demand& demand = demands_.emplace_back();
    for (int axis = 0; axis < std::ssize(axes); ++axis)
      if (axes[axis].kind == man.kind && (axes[axis].color != man.color) == swapped_) demand.axes |= bit(axis);
    for (std::size_t symmetry = 0; symmetry < layout.symmetries().size(); ++symmetry)
      for (const Square square : SquaresOf(man.squares))
        demand.squares[symmetry] |= bit(as_shown(layout.symmetries()[symmetry]).inverse()(square));
  }
}

Bitboard Images::fitting_squares(const Position& men, std::size_t symmetry) const {
  Bitboard fitting = all_squares;
  for (const Demand& demand : demands_) {
    const Bitboard squares = demand.squares[symmetry];
    Bitboard met = 0;
    for (const int axis : SquaresOf(demand.axes))
      met |= axis == men.size - 1 ? squares : contains(squares, men.slots[axis].square) ? all_squares : 0;
    fitting &= met;
  }
  return fitting;
}

std::uint64_t Images::sorted_image(const Position& men, Symmetry symmetry) const {
  AxisSquares squares = axis_squares(men, symmetry);
  for (const auto& [first, second] : like_axes_)
    if (squares[first] > squares[second]) std::swap(squares[first], squares[second]);
  return placement_key(squares);
}

// The least of a position's images is always stored, so that one stands for them all.
std::optional<Images::Fit> Images::fit(const Position& men) const {
  const std::uint64_t own = placement_key(axis_squares(men, Symmetry()));
  std::optional<Fit> fit;
  int unchanged = 0;
  for (std::size_t number = 0; number < layout_.symmetries().size(); ++number) {
    const Symmetry symmetry = layout_.symmetries()[number];
    const std::uint64_t image = sorted_image(men, symmetry);
    if (image < own) return std::nullopt;
    unchanged += static_cast<int>(image == own);
    if (!contains(fitting_squares(men, number), men.men().back().square)) continue;
    if (!fit) fit = {as_shown(symmetry), 0};
    ++fit->placements;
  }
  // Each image has come as often as the placement itself.
  if (fit) fit->placements /= std::max(unchanged, 1);
  return fit;
}

Position Images::show(Position position, Symmetry shown) const {
  for (Man& man : position.men()) {
    man.square = shown.table()[man.square];
    if (swapped_) man.color = ~man.color;
  }
  // As a FEN has them, so that `probe` picks the same of equal moves.
  std::ranges::sort(position.men(), {}, [](const Man& man) { return man.square ^ 56; });
  if (swapped_) position.to_move = ~position.to_move;
  position.duck = shown(position.duck);
  return position;
}

}  // namespace ducktb
