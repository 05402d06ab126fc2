// The survivors of a row's 64 entries, a set of squares for each. Highway compiles this once for each instruction set.
#if defined(DUCKTB_KERNELS_SURVIVORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_SURVIVORS_INL
#undef DUCKTB_KERNELS_SURVIVORS_INL
#else
#define DUCKTB_KERNELS_SURVIVORS_INL
#endif

#include "kernels/pass/row_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// From how many lanes on it is quicker to work on all of a row's, with vectors.
HWY_INLINE int lanes_worth_intersecting_whole() { return 24 / vector_rows(); }
HWY_INLINE int lanes_worth_counting_whole() { return DUCKTB_HAS_VBMI2 ? 3 : 40 / vector_rows(); }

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

#if DUCKTB_HAS_VBMI2
  // Highway 1.0 cannot move bytes across a vector.
  HWY_INLINE void count_by_vectors(Row lanes) {
    const __m512i low_bytes = _mm512_set1_epi64(0x3830282018100800);
    __m512i counts = _mm512_setzero_si512();
    __m512i sole_squares = counts;
    for (int first = 0; first < 64; first += vector_rows()) {
      const Rows left = without(hn::And(load(survivors + first), each_row(empty)), load(&square_bits[first]));
      store(each_row(all_squares), survivors + first);
      const Row these = Row{0xff} << first;
      counts = _mm512_mask_permutexvar_epi8(counts, these, low_bytes, hn::PopulationCount(left).raw);
      const Rows below = hn::PopulationCount(hn::Sub(left, each_row(1)));
      sole_squares = _mm512_mask_permutexvar_epi8(sole_squares, these, low_bytes, below.raw);
    }
    const Row one_or_more = _mm512_test_epi8_mask(counts, counts) & lanes;
    const Row two_or_more = _mm512_cmpgt_epi8_mask(counts, _mm512_set1_epi8(1)) & lanes;
    const Row given = one_or_more & ~two_or_more & had_no_square;
    _mm512_storeu_si512(squares, _mm512_mask_compress_epi8(sole_squares, given, sole_squares));
    squares += count(given);
    any |= one_or_more;
    many |= two_or_more;
  }
#else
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
#endif
};

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
