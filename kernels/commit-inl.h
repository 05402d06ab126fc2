// Puts the changes of a ply into a tile and its track. Highway compiles this once for each instruction set.
#if defined(DUCKTB_KERNELS_COMMIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_COMMIT_INL
#undef DUCKTB_KERNELS_COMMIT_INL
#else
#define DUCKTB_KERNELS_COMMIT_INL
#endif

#include "kernels/sweeps-inl.h"
#include "kernels/track.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// Both helpers pick bytes by a mask. AVX-512 VBMI2 has instructions for that, which Highway 1.0 does not offer.

// Lists the squares of the lanes in `now`: from `fresh` for those that are new, else from `old`.
HWY_INLINE void merge_squares(Row before, Row now, const std::uint8_t* old, const std::uint8_t* fresh,
                              std::uint8_t* out) {
#if HWY_TARGET == HWY_AVX3_DL
  const __m512i kept = _mm512_maskz_expand_epi8(before, _mm512_loadu_si512(old));
  const __m512i all = _mm512_mask_expand_epi8(kept, now & ~before, _mm512_loadu_si512(fresh));
  _mm512_storeu_si512(out, _mm512_mask_compress_epi8(all, now, all));
#else
  for (const Square lane : SquaresOf(now)) {
    const std::uint8_t kept = old[count(before & (bit(lane) - 1))];
    const auto is_new = static_cast<unsigned>(!contains(before, lane));
    *out++ = static_cast<std::uint8_t>(kept ^ ((kept ^ *fresh) & -is_new));
    fresh += is_new;
  }
#endif
}

// May write up to 64 bytes.
HWY_INLINE void write_lane_events(Row any, Row many, std::uint8_t* out) {
#if HWY_TARGET == HWY_AVX3_DL
  __m512i events = hn::Iota(hn::Full512<std::uint8_t>(), 0).raw;
  events = _mm512_mask_add_epi8(events, any, events, _mm512_set1_epi8(static_cast<char>(event::any)));
  events = _mm512_mask_add_epi8(events, many, events, _mm512_set1_epi8(static_cast<char>(event::many)));
  _mm512_storeu_si512(out, _mm512_mask_compress_epi8(events, any | many, events));
#else
  // Four at a time, needed or not, so that most rows take the same branch.
  for (Row rest = any | many; rest != 0;) {
    for (int i = 0; i < 4; ++i, rest &= rest - 1) {
      const Square lane = lowest(rest | bit(63));
      *out++ = static_cast<std::uint8_t>(lane + (any >> lane & 1) * event::any + (many >> lane & 1) * event::many);
    }
  }
#endif
}

inline void apply(const Changes& changes, Rules rules, Tile& tile) {
  const std::uint8_t* fresh = changes.squares.data();
  for (int i = 0; i < changes.count; ++i) {
    Row* const words = tile.words(changes.rows[i]);
    const Row any = words[0] ^ changes.any_flips[i];
    const Row many = words[Tile::many_offset] ^ changes.many_flips[i];
    const Row before = words[0] & ~words[Tile::many_offset];
    const Row now = any & ~many;
    if (rules == Rules::duck && now != before) {
      const std::uint8_t* old = nullptr;
      std::uint8_t* const squares = tile.move_squares(changes.rows[i], count(now), old);
      merge_squares(before, now, old, fresh, squares);
      fresh += count(now & ~before);
    }
    words[0] = any;
    words[Tile::many_offset] = many;
  }
}

// Returns how many bytes it wrote.
inline std::size_t write_events(const Changes& changes, std::uint8_t* const events) {
  std::uint8_t* out = events;
  int row = -1;
  for (int i = 0; i < changes.count; ++i) {
    out = write_row_events(out, row, changes.rows[i]);
    row = changes.rows[i];
    write_lane_events(changes.any_flips[i], changes.many_flips[i], out);
    out += count(changes.any_flips[i] | changes.many_flips[i]);
  }
  return out - events;
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
