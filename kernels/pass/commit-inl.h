// Puts the changes of a ply into a tile and its track. Highway compiles this once for each instruction set.
#if defined(DUCKTB_KERNELS_COMMIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_COMMIT_INL
#undef DUCKTB_KERNELS_COMMIT_INL
#else
#define DUCKTB_KERNELS_COMMIT_INL
#endif

#include "kernels/pass/row_vectors-inl.h"
#include "kernels/state/track.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// Lists the squares of the lanes in `now`: from `fresh` for those that are new, else from `old`. It may read and write
// a vector past their ends.
HWY_INLINE void merge_squares(Row before, Row now, const std::uint8_t* old, const std::uint8_t* fresh,
                              std::uint8_t* out) {
#if DUCKTB_HAS_VBMI2
  // Highway 1.0 does not offer these instructions of AVX-512 VBMI2.
  const __m512i kept = _mm512_maskz_expand_epi8(before, _mm512_loadu_si512(old));
  const __m512i all = _mm512_mask_expand_epi8(kept, now & ~before, _mm512_loadu_si512(fresh));
  _mm512_storeu_si512(out, _mm512_mask_compress_epi8(all, now, all));
#elif HWY_TARGET == HWY_AVX3
  // Without those, sixteen squares at a time. Lanes that have none take no room, so one step mostly does.
  const auto widen = [](const std::uint8_t* bytes) HWY_ATTR {
    return _mm512_maskz_cvtepu8_epi32(0xffff, _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes)));
  };
  Row had = _pext_u64(before, before | now);
  for (Row has = _pext_u64(now, before | now); has != 0; had >>= 16, has >>= 16) {
    const auto kept = static_cast<std::uint16_t>(had);
    const auto wanted = static_cast<std::uint16_t>(has);
    const auto given = static_cast<std::uint16_t>(has & ~had);
    const __m512i all = _mm512_mask_expand_epi32(_mm512_maskz_expand_epi32(kept, widen(old)), given, widen(fresh));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out),
                     _mm512_maskz_cvtepi32_epi8(0xffff, _mm512_mask_compress_epi32(all, wanted, all)));
    old += count(kept);
    fresh += count(given);
    out += count(wanted);
  }
#else
  for (const Square lane : SquaresOf(now)) {
    const std::uint8_t kept = old[count(before & (bit(lane) - 1))];
    const auto is_new = static_cast<unsigned>(!contains(before, lane));
    *out++ = static_cast<std::uint8_t>(kept ^ ((kept ^ *fresh) & -is_new));
    fresh += is_new;
  }
#endif
}

// A row's squares are rarely in the cache. So the rows that get new ones are listed first, and fetched together.
HWY_INLINE void apply_with_direct_squares(const Changes& changes, Tile& tile) {
  constexpr int group = 64;
  const std::uint8_t* fresh = changes.squares.data();
  std::array<std::uint8_t*, group> squares;
  std::array<Row, group> lanes;
  for (int first = 0; first < changes.count; first += group) {
    const int end = std::min(first + group, changes.count);
    int listed = 0;
    for (int i = first; i < end; ++i) {
      __builtin_prefetch(tile.words(changes.rows[i]), 1);
      __builtin_prefetch(tile.words(changes.rows[i]) + Tile::many_offset, 1);
    }
    for (int i = first; i < end; ++i) {
      Row* const words = tile.words(changes.rows[i]);
      const Row before = words[0] & ~words[Tile::many_offset];
      const Row any = words[0] ^= changes.any_flips[i];
      const Row many = words[Tile::many_offset] ^= changes.many_flips[i];
      squares[listed] = tile.direct_squares(changes.rows[i]);
      lanes[listed] = any & ~many & ~before;
      listed += static_cast<int>(lanes[listed] != 0);
    }
    for (int i = 0; i < listed; ++i) __builtin_prefetch(squares[i], 1);
    for (int i = 0; i < listed; ++i) fresh = spread_bytes(fresh, lanes[i], squares[i]);
  }
}

inline void apply(const Changes& changes, Tile& tile) {
  const Squares kept = tile.keeps();
  if (kept == Squares::direct) return apply_with_direct_squares(changes, tile);
  const std::uint8_t* fresh = changes.squares.data();
  for (int i = 0; i < changes.count; ++i) {
    Row* const words = tile.words(changes.rows[i]);
    const Row any = words[0] ^ changes.any_flips[i];
    const Row many = words[Tile::many_offset] ^ changes.many_flips[i];
    const Row before = words[0] & ~words[Tile::many_offset];
    const Row now = any & ~many;
    if (kept == Squares::packed && now != before) {
      const std::uint8_t* old = nullptr;
      std::uint8_t* const squares = tile.move_squares(changes.rows[i], count(now), old);
      merge_squares(before, now, old, fresh, squares);
      fresh += count(now & ~before);
    }
    words[0] = any;
    words[Tile::many_offset] = many;
  }
}

// Writes the events that lead from one row to a later one. A record starts before row 0.
HWY_INLINE std::uint8_t* write_row_events(std::uint8_t* out, int from, int to) {
  int distance = to - from;
  for (; distance > 64; distance -= 64) *out++ = event::lane;
  *out++ = static_cast<std::uint8_t>(distance - 1);
  return out;
}

// Always writes as many as a row may have, so as to take no branch.
HWY_INLINE void write_lane_events(Row any, Row many, std::uint8_t* out) {
  Row rest = any | many;
  for (int i = 0; i < most_events_in_row; ++i, rest &= rest - 1) {
    const Square lane = lowest(rest) % 64;
    out[i] = static_cast<std::uint8_t>(lane + (any >> lane & 1) * event::any + (many >> lane & 1) * event::many);
  }
}

// Returns how many entries change.
inline std::size_t write_record(const Changes& changes, int ply, Role role, Rules rules, RecordParts& parts,
                                Bytes& track) {
  std::uint8_t* events = parts.events.data();
  std::uint8_t* whole_rows = parts.whole_rows.data();
  std::uint8_t* event_squares = parts.squares.data();
  std::uint8_t* whole_squares = parts.whole_squares.data();
  const std::uint8_t* squares = changes.squares.data();
  const std::span rows(changes.rows.data(), changes.count);
  const Row* const any_flips = changes.any_flips.data();
  const Row* const many_flips = changes.many_flips.data();
  std::size_t entries = 0;
  int last_row = -1;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const WholeRow whole{any_flips[i], many_flips[i], rows[i]};
    const int flips = count(whole.any_flips | whole.many_flips);
    const int given = count(lanes_given_square(role, rules, whole.any_flips, whole.many_flips));
    if (flips > most_events_in_row) {
      std::memcpy(std::exchange(whole_rows, whole_rows + sizeof whole), &whole, sizeof whole);
      std::memcpy(std::exchange(whole_squares, whole_squares + given), squares, vector_slack);
    } else {
      events = write_row_events(events, std::exchange(last_row, rows[i]), rows[i]);
      write_lane_events(whole.any_flips, whole.many_flips, std::exchange(events, events + flips));
      std::memcpy(std::exchange(event_squares, event_squares + given), squares, most_events_in_row);
    }
    squares += given;
    entries += flips;
  }
  event_squares = std::copy(parts.whole_squares.data(), whole_squares, event_squares);
  append_record(track, {ply,
                        {parts.events.data(), events},
                        {parts.whole_rows.data(), whole_rows},
                        {parts.squares.data(), event_squares}});
  return entries;
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
