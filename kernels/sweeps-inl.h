// Moves made on vectors of rows. Highway compiles this once for each instruction set.
#if defined(DUCKTB_KERNELS_SWEEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_SWEEPS_INL
#undef DUCKTB_KERNELS_SWEEPS_INL
#else
#define DUCKTB_KERNELS_SWEEPS_INL
#endif

#include <hwy/highway.h>

#include "kernels/row_scratch.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<Row, most_vector_rows>;
using Rows = hn::Vec<Tag>;

alignas(64) constexpr BlockRows square_bits = [] {
  BlockRows bits{};
  for (Square square = 0; square < 64; ++square) bits[square] = bit(square);
  return bits;
}();

HWY_INLINE int vector_rows() { return static_cast<int>(hn::Lanes(Tag())); }
HWY_INLINE Rows no_lanes() { return hn::Zero(Tag()); }
HWY_INLINE Rows each_row(Row lanes) { return hn::Set(Tag(), lanes); }
HWY_INLINE Rows load(const Row* rows) { return hn::LoadU(Tag(), rows); }
HWY_INLINE void store(Rows rows, Row* to) { hn::StoreU(rows, Tag(), to); }
HWY_INLINE Rows without(Rows rows, Rows lanes) { return hn::AndNot(lanes, rows); }
HWY_INLINE bool is_empty(Rows rows) { return hn::AllFalse(Tag(), hn::Ne(rows, no_lanes())); }

// One bit for each row that has a lane set.
HWY_INLINE std::uint8_t filled_rows(Rows rows) {
  std::array<std::uint8_t, 8> bits;
  hn::StoreMaskBits(Tag(), hn::Ne(rows, no_lanes()), bits.data());
  return bits[0];
}

// Lane l of the result is lane l + delta of the argument.
HWY_INLINE Rows look_ahead(Rows rows, int delta) {
  return delta > 0 ? hn::ShiftRightSame(rows, delta) : hn::ShiftLeftSame(rows, -delta);
}

template <int distance>
HWY_INLINE Rows swap_lanes(Rows rows, Row lower) {
  const Rows differ = hn::And(hn::Xor(rows, hn::ShiftRight<distance>(rows)), each_row(lower));
  return hn::Xor(hn::Xor(rows, differ), hn::ShiftLeft<distance>(differ));
}

HWY_INLINE Rows turn(Rows rows, Symmetry symmetry) {
  if (symmetry.mirrors_files()) {
    rows = swap_lanes<1>(rows, 0x5555555555555555);
    rows = swap_lanes<2>(rows, 0x3333333333333333);
    rows = swap_lanes<4>(rows, 0x0f0f0f0f0f0f0f0f);
  }
  if (symmetry.mirrors_ranks()) {
    rows = swap_lanes<8>(rows, 0x00ff00ff00ff00ff);
    rows = swap_lanes<16>(rows, 0x0000ffff0000ffff);
    rows = hn::RotateRight<32>(rows);
  }
  if (symmetry.transposes()) {
    rows = swap_lanes<7>(rows, 0x00aa00aa00aa00aa);
    rows = swap_lanes<14>(rows, 0x0000cccc0000cccc);
    rows = swap_lanes<28>(rows, 0x00000000f0f0f0f0);
  }
  return rows;
}

// Each sweep tells a sink, move by move, in which lanes the move is possible and finds its target's bit set:
// sink(move, lanes). It calls sink.end_group() after moves that share no square with those that follow.

template <class Sink>
HWY_INLINE void sweep_lane_man(const SweepPlan& plan, Rows plane, Rows occupied, Sink& sink) {
  for (const RaySweep& ray : plan.rays) {
    Rows open = each_row(ray.from);
    for (const int delta : ray.lame_deltas) open = without(open, look_ahead(occupied, delta));
    Rows hits = ray.mode == Mode::move_or_capture ? plane
                : ray.mode == Mode::move_only     ? without(plane, occupied)
                                                  : hn::And(plane, occupied);
    // No man starts on an occupied square, so clearing those lanes also ends the rays that would pass them.
    open = without(open, occupied);
    const int end = ray.first_hop + ray.hops;
    const int distance = ray.delta > 0 ? ray.delta : -ray.delta;
    if (ray.delta > 0)
      for (int hop = ray.first_hop; hop < end; ++hop)
        sink(hop, hits = hn::And(hn::ShiftRightSame(hits, distance), open));
    else
      for (int hop = ray.first_hop; hop < end; ++hop)
        sink(hop, hits = hn::And(hn::ShiftLeftSame(hits, distance), open));
    if (ray.ends_group) sink.end_group();
  }
}

// `plane` is the block's, and `occupied` leaves out the line man and the lane man.
template <class Sink>
HWY_INLINE void sweep_line_man(const SweepPlan& plan, const Row* plane, int first, Bitboard occupied, Sink& sink) {
  const Bitboard rows = ((Bitboard{1} << vector_rows()) - 1) << first;
  const Rows still = each_row(occupied);
  for (const RaySweep& ray : plan.rays) {
    const Hop* hop = &plan.hops[ray.first_hop];
    for (int index = ray.first_hop; index < ray.first_hop + ray.hops && (hop->from & rows) != 0; ++index, ++hop) {
      const Rows path = load(&hop->must_be_empty[first]);
      Rows hits = without(load(plane + first + hop->delta), path);
      if (HWY_UNLIKELY(ray.mode == Mode::capture_only)) {
        const Rows to = without(load(&hop->blockers[first]), path);
        hits = hn::IfThenElse(hn::Eq(hn::And(to, still), no_lanes()), hn::And(hits, to), hits);
      }
      sink(index, hn::IfThenElseZero(hn::Eq(hn::And(path, still), no_lanes()), hits));
    }
    if (ray.ends_group) sink.end_group();
  }
}

HWY_INLINE Rows block_move_hits(const BlockMove& move, int plane_offset, int first) {
  const auto possible = hn::TestBit(each_row(move.rows), load(&square_bits[first]));
  return hn::IfThenElseZero(possible, hn::And(load(move.seen + plane_offset + first), each_row(move.lanes)));
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
