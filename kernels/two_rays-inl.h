// The two-ray test: two fully good moves of one man that share no square leave no survivor. Highway compiles this once
// for each instruction set.
#if defined(DUCKTB_KERNELS_TWO_RAYS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_TWO_RAYS_INL
#undef DUCKTB_KERNELS_TWO_RAYS_INL
#else
#define DUCKTB_KERNELS_TWO_RAYS_INL
#endif

#include "kernels/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

struct TwoRays {
  Rows& in_this_group;
  Rows& in_earlier_groups;
  Rows& twice;
  HWY_INLINE void operator()(int /*move*/, Rows hits) const { in_this_group = hn::Or(in_this_group, hits); }
  HWY_INLINE void end_group() const {
    twice = hn::OrAnd(twice, in_earlier_groups, in_this_group);
    in_earlier_groups = hn::Or(in_earlier_groups, in_this_group);
    in_this_group = no_lanes();
  }
};

// Takes out of `lanes` those that doomed(first) gives, and returns the rows that have some left.
template <class Doomed>
HWY_INLINE Bitboard strike_out(Row* lanes, Bitboard rows, Doomed&& doomed) {
  Bitboard left = 0;
  for_vectors(rows, [&](int first) HWY_ATTR {
    const Rows kept = without(load(lanes + first), doomed(first));
    store(kept, lanes + first);
    left |= Bitboard{filled_rows(kept)} << first;
  });
  return left;
}

template <class Sweep>
HWY_INLINE Bitboard strike_out_two_rays(Row* lanes, Bitboard rows, Sweep&& sweep) {
  return strike_out(lanes, rows, [&](int first) HWY_ATTR {
    Rows in_this_group = no_lanes();
    Rows earlier = no_lanes();
    Rows twice = no_lanes();
    TwoRays sink{in_this_group, earlier, twice};
    sweep(first, sink);
    return twice;
  });
}

// The lane man's and the line man's moves stay within the block, so this needs no other tile.
HWY_INLINE Bitboard test_inner_men(const Block& block, int number, Row* lanes, Bitboard rows) {
  const Row* const many = block.pass.across.block(number) + Tile::many_offset;
  const Bitboard occupied = block.pass.shape.occupied(number);
  if (block.lane_man != nullptr)
    rows = strike_out_two_rays(lanes, rows, [&](int first, TwoRays& sink) HWY_ATTR {
      sweep_lane_man(*block.lane_man, load(many + first), hn::Or(each_row(occupied), load(&square_bits[first])), sink);
    });
  if (block.line_man != nullptr)
    rows = strike_out_two_rays(lanes, rows, [&](int first, TwoRays& sink) HWY_ATTR {
      sweep_line_man(*block.line_man, many, first, occupied, sink);
    });
  return rows;
}

// For the block that has been entered.
HWY_INLINE Bitboard test_block_moves(const Block& block, Row* lanes, Bitboard rows) {
  return strike_out(lanes, rows, [&](int first) HWY_ATTR {
    Rows so_far = no_lanes();
    Rows earlier = no_lanes();
    Rows twice = no_lanes();
    int man = -1;
    for (const BlockMove& move : block.moves()) {
      if (move.man != man) so_far = earlier = no_lanes();
      man = move.man;
      const Rows hits = block_move_hits(move, Tile::many_offset, first);
      twice = hn::OrAnd(twice, earlier, hits);
      so_far = hn::Or(so_far, hits);
      earlier = hn::OrAnd(earlier, so_far, each_row(move.ends_group));
    }
    return twice;
  });
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
