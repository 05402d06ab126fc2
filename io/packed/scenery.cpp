#include "io/packed/scenery.h"

#include <algorithm>

namespace ducktb::packed {
namespace {

// Calls found(victim, lanes, path) for each way to capture, where `lanes` are the last man's squares that allow it.
template <class Found>
void for_each_attack(const Variant& variant, const Position& position, Found found) {
  const int last = position.size - 1;
  const Man& rover = position.slots[last];
  std::array<Bitboard, 2> fixed{};
  for (const Man& man : position.men().first(last)) fixed[man.color] |= bit(man.square);
  const auto can_take = [occupied = fixed[white] | fixed[black]](const Step& step) {
    return allows(step.mode, true) && (step.path & occupied) == 0;
  };
  for (int axis = 0; axis < last; ++axis) {
    const Man& man = position.slots[axis];
    const PieceType& piece = variant.pieces[man.kind];
    const bool meets_rover = man.color != rover.color;
    if (!meets_rover && (piece.threats(man.color, man.square) & fixed[~man.color]) == 0) continue;
    for (const Step& step : piece.steps_from(man.color, man.square)) {
      if (!can_take(step)) continue;
      if (contains(fixed[~man.color], step.to)) found(position.index_at(step.to), ~step.path, step.path);
      if (meets_rover) found(last, bit(step.to), step.path);
    }
    if (!meets_rover) continue;
    for (const Step& step : variant.pieces[rover.kind].steps_to(rover.color, man.square))
      if (can_take(step)) found(axis, bit(step.from), step.path);
  }
}

// Sets one bit in the byte of each lane, a rank at a time.
void mark_lanes(Bitboard lanes, int which_bit, std::array<std::uint8_t, 64>& bytes) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  auto ranks = std::bit_cast<std::array<std::uint64_t, 8>>(bytes);
  for (int rank = 0; rank < 8; ++rank) {
    const std::uint64_t spread_out = (lanes >> 8 * rank & 255) * ones & 0x8040201008040201;
    ranks[rank] |= ((spread_out + 127 * ones) >> 7 & ones) << which_bit;
  }
  bytes = std::bit_cast<std::array<std::uint8_t, 64>>(ranks);
}

}  // namespace

Scenery::Scenery(const Variant& variant, const Layout& layout)
    : variant_(variant), layout_(layout), last_axis_(layout.material().men() - 1) {
  const std::span<const Axis> axes = layout.axes();
  for (int axis = layout.pawns() + 3; axis <= last_axis_; ++axis)
    if (axes[axis] == axes[axis - 1]) like_axes_ |= bit(axis);
}

Bitboard Scenery::positions_in(const Position& men) const {
  const int last = men.size - 1;
  Bitboard taken = 0;
  for (int axis = 0; axis < last; ++axis) {
    const Square square = men.slots[axis].square;
    if (contains(taken, square) || (follows_like(axis) && square < men.slots[axis - 1].square)) return 0;
    taken |= bit(square);
  }
  return ~taken & (follows_like(last) ? all_squares << men.slots[last - 1].square : all_squares);
}

Scene Scenery::scene(Index first) const {
  Scene scene;
  scene.men = layout_.material().men();
  // The bare kings' table is a list of pairs, in which no man runs over the board. All of it is coded.
  if (scene.men == 2) scene.positions = all_squares;
  if (scene.men == 2 || !has_rising(first, 64) || layout_.cell_of(first).pair >= layout_.pairs().size()) return scene;

  const Position men = layout_.men_at(first);
  for (int axis = 0; axis < men.size - 1; ++axis) scene.squares[axis] = men.slots[axis].square;
  scene.positions = positions_in(men);
  if (scene.positions == 0) return scene;

  scene.empty = all_squares;
  for (int axis = 0; axis < last_axis_; ++axis) scene.empty ^= bit(scene.squares[axis]);
  const auto is_prey = [&](int axis) { return men.slots[axis].kind == 'K' && men.slots[axis].color != men.to_move; };
  std::array<Bitboard, max_table_men> attacked{};
  for_each_attack(variant_, men, [&](int victim, Bitboard lanes, Bitboard path) {
    attacked[victim] |= lanes;
    if (!has_duck() || !is_prey(victim)) return;
    for (const Square lane : SquaresOf(lanes & scene.threatened)) scene.paths[lane] &= path;
    for (const Square lane : SquaresOf(lanes & ~scene.threatened)) scene.paths[lane] = path;
    scene.threatened |= lanes;
  });

  scene.decided = scene.positions;
  for (int axis = 0; axis < men.size; ++axis) {
    if (is_prey(axis)) scene.decided &= attacked[axis];
    if (attacked[axis] != 0) mark_lanes(attacked[axis], axis, scene.attacked);
  }
  if (has_duck())
    for (const Square lane : SquaresOf(scene.decided))
      if (scene.paths[lane] != 0) scene.decided ^= bit(lane);
  return scene;
}

Index Scenery::in_rising_order(Index index) const {
  for (const int newcomer : SquaresOf(like_axes_)) {
    for (int axis = newcomer; follows_like(axis); --axis) {
      const int shift = 6 * (last_axis_ - axis);
      const Index square = index >> shift & 63;
      const Index before = index >> (shift + 6) & 63;
      if (before > square) index ^= (before ^ square) * 65 << shift;
    }
  }
  return index;
}

Bitboard Scenery::rising_lanes(Index first) const {
  if (!has_rising(first, 64)) return 0;
  return follows_like(last_axis_) ? all_squares << (first >> 6 & 63) : all_squares;
}

bool Scenery::has_coded(Index first, Index entries) const {
  if (!has_rising(first, entries)) return false;
  for (Index row = first; row < first + entries; row += 64)
    if (scene(row).coded() != 0) return true;
  return false;
}

std::size_t Scenery::unsorted_run(std::size_t most) const {
  if (!has_like_pieces()) return most;
  const int last_like = static_cast<int>(std::bit_width(like_axes_)) - 1;
  return std::min(most, std::size_t{1} << 6 * (last_axis_ - last_like));
}

}  // namespace ducktb::packed
