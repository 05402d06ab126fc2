// The forward pass under orthodox rules: one good move leaves no survivor. Highway compiles this once for each
// instruction set.
#if defined(DUCKTB_KERNELS_ORTHODOX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_ORTHODOX_INL
#undef DUCKTB_KERNELS_ORTHODOX_INL
#else
#define DUCKTB_KERNELS_ORTHODOX_INL
#endif

#include "kernels/pass/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

HWY_INLINE Rows lanes_with_good_move(const Block& block, int first) {
  const Rows all = each_row(all_squares);
  Rows good = no_lanes();
  block.moves.for_each_man([&](std::span<const BlockMove> moves) HWY_ATTR {
    for (const BlockMove& move : moves)
      good = hn::OrAnd(good, possible_lanes(move, first, all), load(move.seen + first));
  });
  if (block.line_man != nullptr)
    for (const RayPlan& ray : block.line_man->rays)
      good = hn::Or(good, line_ray_hits(*block.line_man, ray, block.across, first, each_row(block.occupied)));
  if (block.lane_man != nullptr)
    good =
        hn::Or(good, lane_man_hits(*block.lane_man, load(block.across + first), with_line_man(block.occupied, first)));
  return good;
}

HWY_FLATTEN inline void merge_orthodox(Block& block, Changes& changes) {
  const TilePass& pass = block.pass;
  Row* const flips = block.todo;
  Bitboard changed_rows = 0;
  for_vectors(block.busy_rows, [&](int first) HWY_ATTR {
    block.prefetch_next_vector();
    const Rows good = lanes_with_good_move(block, first);
    const Rows todo = load(flips + first);
    const Rows flipped = pass.role == Role::attacker ? hn::And(todo, good) : without(todo, good);
    store(flipped, flips + first);
    changed_rows |= Bitboard{filled_rows(flipped)} << first;
  });
  if (pass.ply > 0 || changed_rows == 0) {
    for (const int row : SquaresOf(changed_rows)) changes.add(block.first_row + row, flips[row], flips[row]);
    return;
  }
  // These have no legal move. Unless it is mate, the entry closes as a draw.
  const BlockRows checked = checked_lanes(pass.variant, pass.shape, block.first_row / block_rows, pass.shape.to_move);
  for (const int row : SquaresOf(changed_rows))
    changes.add(block.first_row + row, flips[row] & checked[row], flips[row]);
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
