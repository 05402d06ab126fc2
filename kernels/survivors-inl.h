// The survivors of a row's 64 entries, a set of squares for each. Highway compiles this once for each instruction set.
#if defined(DUCKTB_KERNELS_SURVIVORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_SURVIVORS_INL
#undef DUCKTB_KERNELS_SURVIVORS_INL
#else
#define DUCKTB_KERNELS_SURVIVORS_INL
#endif

#include "kernels/sweeps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// From how many lanes on it is quicker to work on all of a row's, with vectors.
HWY_INLINE int lanes_worth_intersecting_whole() { return 24 / vector_rows(); }
HWY_INLINE int lanes_worth_counting_whole() { return 40 / vector_rows(); }

HWY_INLINE auto lane_mask(Row lanes, int first) {
  const auto bits = std::bit_cast<std::array<std::uint8_t, 8>>(lanes >> first);
  return hn::LoadMaskBits(Tag(), bits.data());
}

// Keeps, of the survivors of some lanes of a row, those that spared(first) gives for a vector of lanes.
template <class Spared>
HWY_INLINE void intersect_row(Bitboard* survivors, Row lanes, Spared&& spared) {
  for (int first = 0; first < 64; first += vector_rows()) {
    const Rows old = load(survivors + first);
    store(hn::IfThenElse(lane_mask(lanes, first), hn::And(old, spared(first)), old), survivors + first);
  }
}

// Counts the survivors of some lanes, and sets them back to all squares.
struct RowSurvivors {
  Bitboard* survivors;
  Bitboard empty;  // but for the lane man
  Row had_no_square;
  std::uint8_t* squares;  // where those that get one put it
  Row any;
  Row many;

  HWY_INLINE void count_by_lanes(Row lanes) {
    for (const Square lane : SquaresOf(lanes)) {
      const Bitboard left = std::exchange(survivors[lane], all_squares) & empty & ~bit(lane);
      const auto one_or_more = static_cast<Row>(left != 0);
      const auto two_or_more = static_cast<Row>(more_than_one(left));
      any |= one_or_more << lane;
      many |= two_or_more << lane;
      *squares = static_cast<std::uint8_t>(lowest(left));
      squares += (one_or_more ^ two_or_more) & had_no_square >> lane;
    }
  }

  HWY_INLINE void count_by_vectors(Row lanes) {
    Row one_or_more = 0;
    Row two_or_more = 0;
    for (int first = 0; first < 64; first += vector_rows()) {
      const Rows left = without(hn::And(load(survivors + first), each_row(empty)), load(&square_bits[first]));
      one_or_more |= Row{filled_rows(left)} << first;
      two_or_more |= Row{filled_rows(hn::And(left, hn::Sub(left, each_row(1))))} << first;
    }
    for (const Square lane : SquaresOf(one_or_more & ~two_or_more & had_no_square))
      *squares++ = static_cast<std::uint8_t>(lowest(survivors[lane] & empty & ~bit(lane)));
    for (int first = 0; first < 64; first += vector_rows()) store(each_row(all_squares), survivors + first);
    any |= one_or_more & lanes;
    many |= two_or_more & lanes;
  }
};

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
