// Moves made on vectors of rows. Highway compiles this once for each instruction set.
#if defined(DUCKTB_KERNELS_ROW_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_ROW_VECTORS_INL
#undef DUCKTB_KERNELS_ROW_VECTORS_INL
#else
#define DUCKTB_KERNELS_ROW_VECTORS_INL
#endif

#include <hwy/highway.h>

#include "kernels/pass/row_scratch.h"

// Highway numbers its x86 targets from the best down, and all that are better than AVX3_DL have its instructions.
#undef DUCKTB_HAS_VBMI2
#define DUCKTB_HAS_VBMI2 (HWY_TARGET <= HWY_AVX3_DL)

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
HWY_INLINE Rows load_bytes(const std::uint8_t* bytes) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return {_mm512_cvtepu8_epi64(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(bytes)))};
#else
  return hn::PromoteTo(
      Tag(), hn::PromoteTo(hn::Rebind<std::uint32_t, Tag>(), hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), bytes)));
#endif
}
HWY_INLINE void store(Rows rows, Row* to) { hn::StoreU(rows, Tag(), to); }
HWY_INLINE Rows without(Rows rows, Rows lanes) { return hn::AndNot(lanes, rows); }
HWY_INLINE bool is_empty(Rows rows) { return hn::AllFalse(Tag(), hn::Ne(rows, no_lanes())); }

HWY_INLINE Rows with_line_man(Bitboard occupied, int first) {
  return hn::Or(each_row(occupied), load(&square_bits[first]));
}

// Calls visit(first) for each vector that holds one of these rows.
template <class Visit>
HWY_INLINE void for_vectors(Bitboard rows, Visit&& visit) {
  const Bitboard one_vector = (Bitboard{1} << vector_rows()) - 1;
  while (rows != 0) {
    const int first = lowest(rows) & -vector_rows();
    rows &= ~(one_vector << first);
    visit(first);
  }
}

// One bit for each row that has a lane set.
HWY_INLINE std::uint8_t filled_rows(Rows rows) {
  std::array<std::uint8_t, 8> bits;
  hn::StoreMaskBits(Tag(), hn::Ne(rows, no_lanes()), bits.data());
  return bits[0];
}

// Puts consecutive bytes into these lanes of a row of 64, and returns the end of those that it took.
HWY_INLINE const std::uint8_t* spread_bytes(const std::uint8_t* bytes, Row lanes, std::uint8_t* row) {
#if DUCKTB_HAS_VBMI2
  // Highway 1.0 does not offer this instruction of AVX-512 VBMI2.
  _mm512_storeu_si512(row, _mm512_mask_expandloadu_epi8(_mm512_loadu_si512(row), lanes, bytes));
  return bytes + count(lanes);
#elif HWY_TARGET == HWY_AVX3
  // Without that one, bytes can be spread only as wider numbers.
  for (int first = 0; first < 64; first += 16) {
    const auto these = static_cast<std::uint16_t>(lanes >> first);
    const __m128i packed = _mm_maskz_loadu_epi8(static_cast<std::uint16_t>(bit(count(these)) - 1), bytes);
    _mm_mask_storeu_epi8(row + first, these,
                         _mm512_maskz_cvtepi32_epi8(
                             these, _mm512_maskz_expand_epi32(these, _mm512_maskz_cvtepu8_epi32(0xffff, packed))));
    bytes += count(these);
  }
  return bytes;
#else
  for (const Square lane : SquaresOf(lanes)) row[lane] = *bytes++;
  return bytes;
#endif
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

HWY_INLINE Rows mirror_files(Rows rows) {
#if HWY_TARGET != HWY_SCALAR
  alignas(16) static constexpr std::array<std::uint8_t, 16> reversed{0, 8, 4, 12, 2, 10, 6, 14,
                                                                     1, 9, 5, 13, 3, 11, 7, 15};
  const auto table = hn::LoadDup128(hn::Repartition<std::uint8_t, Tag>(), reversed.data());
  const auto mirror_low_halves = [&](Rows bytes) HWY_ATTR {
    return hn::TableLookupBytes(table, hn::And(bytes, each_row(0x0f0f0f0f0f0f0f0f)));
  };
  return hn::Or(hn::ShiftLeft<4>(mirror_low_halves(rows)), mirror_low_halves(hn::ShiftRight<4>(rows)));
#else
  rows = swap_lanes<1>(rows, 0x5555555555555555);
  rows = swap_lanes<2>(rows, 0x3333333333333333);
  return swap_lanes<4>(rows, 0x0f0f0f0f0f0f0f0f);
#endif
}

HWY_INLINE Rows turn(Rows rows, Symmetry symmetry) {
  alignas(16) static constexpr std::array<Row, 2> bytes_backwards{0x0001020304050607, 0x08090a0b0c0d0e0f};
  if (symmetry.mirrors_files()) rows = mirror_files(rows);
  if (symmetry.mirrors_ranks()) rows = hn::TableLookupBytes(rows, hn::LoadDup128(Tag(), bytes_backwards.data()));
  if (symmetry.transposes()) {
    rows = swap_lanes<7>(rows, 0x00aa00aa00aa00aa);
    rows = swap_lanes<14>(rows, 0x0000cccc0000cccc);
    rows = swap_lanes<28>(rows, 0x00000000f0f0f0f0);
  }
  return rows;
}

// One ray of the lane man, from all his squares in a vector of rows. Like other helpers it holds vectors by reference,
// since on some machines a vector has no fixed size.
template <bool rising>
struct LaneRay {
  const RayPlan& plan;
  const Rows& occupied;
  const Rows& open;  // the lanes from which a hop is possible
  const Rows& distance;

  static HWY_INLINE Rows shift(Rows lanes, Rows by) { return rising ? hn::Shr(lanes, by) : hn::Shl(lanes, by); }
  // The lanes that lie one hop before these.
  HWY_INLINE Rows before(Rows lanes) const { return shift(lanes, distance); }

  // The lanes whose first hop finds its target set in the plane.
  HWY_INLINE Rows first_hop(Rows plane) const {
    if (HWY_UNLIKELY(plan.mode != Mode::move_or_capture))
      plane = plan.mode == Mode::move_only ? without(plane, occupied) : hn::And(plane, occupied);
    return hn::And(before(plane), open);
  }

  // The lanes in which some hop does, given those in which the first does.
  HWY_INLINE Rows any_hop(Rows first) const {
    Rows hits = first;
    if (plan.hops < 7) {
      for (int hop = 1; hop < plan.hops; ++hop) hits = hn::OrAnd(first, before(hits), open);
      return hits;
    }
    // Only the board's edge ends this ray, so the reach may double at each step.
    Rows clear = open;
    Rows by = distance;
    for (int step = 0; step < 3; ++step) {
      hits = hn::OrAnd(hits, shift(hits, by), clear);
      clear = hn::And(clear, shift(clear, by));
      by = hn::Add(by, by);
    }
    return hits;
  }
};

template <class Visit>
HWY_INLINE void for_lane_rays(const MovePlan& plan, Rows occupied, Visit&& visit) {
  for (const RayPlan& ray : plan.rays) {
    // No man starts on an occupied square, so clearing those lanes also ends the rays that would pass them.
    Rows open = without(each_row(ray.from), occupied);
    if (HWY_UNLIKELY(!ray.lame_deltas.empty()))
      for (const int delta : ray.lame_deltas) open = without(open, look_ahead(occupied, delta));
    const Rows distance = each_row(ray.distance);
    if (ray.delta > 0)
      visit(LaneRay<true>{ray, occupied, open, distance});
    else
      visit(LaneRay<false>{ray, occupied, open, distance});
  }
}

// The lanes in which some move of the lane man finds its target set in the plane.
HWY_INLINE Rows lane_man_hits(const MovePlan& plan, Rows plane, Rows occupied) {
  Rows hits = no_lanes();
  for_lane_rays(plan, occupied,
                [&](const auto& ray) HWY_ATTR { hits = hn::Or(hits, ray.any_hop(ray.first_hop(plane))); });
  return hits;
}

// The lanes in which a step to this square captures, given the squares of all but the lane man.
HWY_INLINE Rows capturing_lanes(Rows to, Rows occupied) {
  return hn::Or(to, hn::VecFromMask(Tag(), hn::Ne(hn::And(to, occupied), no_lanes())));
}

HWY_INLINE Rows hop_targets(const Hop& hop, int first) {
  return without(load(&hop.blockers[first]), load(&hop.must_be_empty[first]));
}

// Those of `lanes` in which the line man's path is clear. `still` leaves out him and the lane man.
HWY_INLINE Rows clear_lanes(const Hop& hop, int first, Rows lanes, Rows still) {
  const Rows path = load(&hop.must_be_empty[first]);
  return hn::IfThenElseZero(hn::Eq(hn::And(path, still), no_lanes()), without(lanes, path));
}

// The lanes in which some hop of the line man along this ray finds its target set in the block's plane.
HWY_INLINE Rows line_ray_hits(const MovePlan& plan, const RayPlan& ray, const Row* plane, int first, Rows still) {
  const Bitboard rows = ((Bitboard{1} << vector_rows()) - 1) << first;
  const bool must_capture = ray.mode == Mode::capture_only;
  Rows hits = no_lanes();
  for (const Hop& hop : std::span(plan.hops).subspan(ray.first_hop, ray.hops)) {
    if ((hop.from & rows) == 0) break;
    Rows targets = load(plane + first + hop.delta);
    if (HWY_UNLIKELY(must_capture)) targets = hn::And(targets, capturing_lanes(hop_targets(hop, first), still));
    hits = hn::Or(hits, clear_lanes(hop, first, targets, still));
  }
  return hits;
}

// Those of `lanes` in which the move is possible.
HWY_INLINE Rows possible_lanes(const BlockMove& move, int first, Rows lanes) {
  const auto rows = hn::TestBit(each_row(move.rows), load(&square_bits[first]));
  return hn::IfThenElseZero(rows, hn::And(lanes, each_row(move.lanes)));
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
