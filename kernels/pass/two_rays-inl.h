// The two-ray test, which finds entries with no survivor from their full moves alone: those to a target with many.
// Highway compiles this once for each instruction set.
#if defined(DUCKTB_KERNELS_TWO_RAYS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_TWO_RAYS_INL
#undef DUCKTB_KERNELS_TWO_RAYS_INL
#else
#define DUCKTB_KERNELS_TWO_RAYS_INL
#endif

#include "kernels/pass/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// No square survives two full moves of one man that share no square, or one that takes a man a single step away.
struct TwoRays {
  Rows& doomed;
  Rows& so_far;
  Rows& in_earlier_groups;

  HWY_INLINE void add_full(Rows lanes) const {
    doomed = hn::OrAnd(doomed, in_earlier_groups, lanes);
    so_far = hn::Or(so_far, lanes);
  }
  HWY_INLINE void add_unblockable(Rows full, Rows capturing) const { doomed = hn::OrAnd(doomed, full, capturing); }
  HWY_INLINE void end_group() const { in_earlier_groups = so_far; }
  HWY_INLINE void end_man() const { so_far = in_earlier_groups = no_lanes(); }

  // `last_group` is that of his move before.
  HWY_INLINE void add_move(Rows full, Rows unblockable, Rows group, Rows& last_group) const {
    in_earlier_groups = hn::IfThenElse(hn::Ne(group, last_group), so_far, in_earlier_groups);
    last_group = group;
    doomed = hn::OrAnd(doomed, full, hn::Or(in_earlier_groups, unblockable));
    so_far = hn::Or(so_far, full);
  }

  template <class Ray>
  HWY_INLINE void add_lane_ray(const Ray& ray, Rows many) const {
    const Rows first_hop = ray.first_hop(many);
    if (ray.plan.lame_deltas.empty()) add_unblockable(first_hop, ray.before(ray.occupied));
    add_full(ray.any_hop(first_hop));
    if (ray.plan.ends_group) end_group();
  }
};

// Takes out of `lanes` those that test(first, two_rays) dooms, and returns the rows that have some left.
template <class Test>
HWY_INLINE Bitboard strike_out(Row* lanes, Bitboard rows, Test&& test) {
  Bitboard left = 0;
  for_vectors(rows, [&](int first) HWY_ATTR {
    Rows doomed = no_lanes();
    Rows so_far = no_lanes();
    Rows earlier = no_lanes();
    test(first, TwoRays{doomed, so_far, earlier});
    const Rows kept = without(load(lanes + first), doomed);
    store(kept, lanes + first);
    left |= Bitboard{filled_rows(kept)} << first;
  });
  return left;
}

// The lane man's and the line man's moves stay within the block, so this needs no other tile.
HWY_FLATTEN inline Bitboard test_inner_men(const Block& block, int number, Row* lanes, Bitboard rows) {
  const Row* const many = block.pass.across.block(number) + Tile::many_offset;
  const Bitboard occupied = block.pass.shape.occupied(number);
  if (block.lane_man != nullptr)
    rows = strike_out(lanes, rows, [&](int first, const TwoRays& test) HWY_ATTR {
      const Rows plane = load(many + first);
      for_lane_rays(*block.lane_man, with_line_man(occupied, first),
                    [&](const auto& ray) HWY_ATTR { test.add_lane_ray(ray, plane); });
    });
  if (block.line_man != nullptr)
    rows = strike_out(lanes, rows, [&](int first, const TwoRays& test) HWY_ATTR {
      for (const RayPlan& ray : block.line_man->rays) {
        test.add_full(line_ray_hits(*block.line_man, ray, many, first, each_row(occupied)));
        if (ray.ends_group) test.end_group();
      }
    });
  return rows;
}

// For the block that has been entered. Returns the lanes that are left.
HWY_INLINE Rows test_block_moves(const Block& block, int first, Rows lanes) {
  Rows doomed = no_lanes();
  Rows so_far = no_lanes();
  Rows earlier = no_lanes();
  const TwoRays test{doomed, so_far, earlier};
  block.moves.for_each_man([&](std::span<const BlockMove> moves) HWY_ATTR {
    Rows last_group = no_lanes();
    for (const BlockMove& move : moves) {
      const Rows full = possible_lanes(move, first, load(move.seen + Tile::many_offset + first));
      test.add_move(full, each_row(move.unblockable), each_row(move.group), last_group);
    }
    test.end_man();
  });
  return without(lanes, doomed);
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
