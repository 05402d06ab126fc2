// Turns a tile's track into scores and squares. Highway compiles this once for each instruction set.
#if defined(DUCKTB_KERNELS_PAINT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_PAINT_INL
#undef DUCKTB_KERNELS_PAINT_INL
#else
#define DUCKTB_KERNELS_PAINT_INL
#endif

#include "kernels/pass/row_vectors-inl.h"
#include "kernels/state/track.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// Each entry's fields are written once at most, and start as 0.
struct Canvas {
  std::uint16_t* score;
  std::uint16_t* second;
  std::uint8_t* square;
};

HWY_INLINE void paint_lanes(Row lanes, std::uint16_t code, std::uint16_t* row) {
  const hn::CappedTag<std::uint16_t, 32> codes;
  for (std::size_t first = 0; first < 64; first += hn::Lanes(codes)) {
    const auto bits = std::bit_cast<std::array<std::uint8_t, 8>>(lanes >> first);
    const auto painted =
        hn::IfThenElse(hn::LoadMaskBits(codes, bits.data()), hn::Set(codes, code), hn::LoadU(codes, row + first));
    hn::StoreU(painted, codes, row + first);
  }
}

HWY_INLINE void paint_orthodox(const Record& record, std::uint16_t code, std::uint16_t* score) {
  std::size_t row = -1;
  for (const unsigned byte : record.events) {
    row += rows_passed(byte);
    score[row * 64 + (byte & event::lane)] |= code & -(byte >> 6 & 1);
  }
  for (std::size_t index = 0; index < record.whole_row_count(); ++index) {
    const WholeRow whole = record.whole_row(index);
    paint_lanes(whole.any_flips, code, score + std::size_t{whole.row} * 64);
  }
}

HWY_INLINE void paint_duck(const Record& record, std::uint16_t code, Role role, Canvas canvas) {
  const unsigned gives_square = role == Role::attacker ? event::many : event::any;
  // Starts one early, so that no read falls past the record's end.
  const std::uint8_t* given = record.squares.data() - 1;
  std::size_t row = -1;
  for (const unsigned byte : record.events) {
    row += rows_passed(byte);
    const std::size_t entry = row * 64 + (byte & event::lane);
    const auto takes_square = static_cast<unsigned>((byte & ~event::lane) == gives_square);
    given += takes_square;
    canvas.score[entry] |= code & -(byte >> 6 & 1);
    canvas.second[entry] |= code & -(byte >> 7);
    canvas.square[entry] |= *given & -takes_square;
  }
  for (std::size_t index = 0; index < record.whole_row_count(); ++index) {
    const WholeRow whole = record.whole_row(index);
    const std::size_t first = std::size_t{whole.row} * 64;
    paint_lanes(whole.any_flips, code, canvas.score + first);
    paint_lanes(whole.many_flips, code, canvas.second + first);
    const Row lanes = lanes_given_square(role, Rules::duck, whole.any_flips, whole.many_flips);
    given = spread_bytes(given + 1, lanes, canvas.square + first) - 1;
  }
}

inline void paint_track(ByteSpan track, Role role, Rules rules, Values& values, std::size_t first) {
  for (TrackReader reader(track); reader.next_ply() != no_ply;) {
    const Record record = reader.next();
    const auto code =
        static_cast<std::uint16_t>(role == Role::attacker ? code::win(record.ply) : code::loss(record.ply));
    if (rules == Rules::duck)
      paint_duck(record, code, role, {&values.score[first], &values.second[first], &values.square[first]});
    else
      paint_orthodox(record, code, &values.score[first]);
  }
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
