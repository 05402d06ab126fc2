#include "io/results/label_runs.h"

#include <array>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/results/label_runs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ducktb::results::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using ByteTag = hn::CappedTag<std::uint8_t, 64>;
using ByteVector = hn::Vec<ByteTag>;
using LabelTag = hn::CappedTag<Label, 32>;
using RowBytes = std::array<std::uint8_t, 64>;

HWY_INLINE ByteVector all(unsigned byte) { return hn::Set(ByteTag(), static_cast<std::uint8_t>(byte)); }
HWY_INLINE ByteVector load(const std::uint8_t* bytes) { return hn::LoadU(ByteTag(), bytes); }
HWY_INLINE ByteVector if_equal(ByteVector bytes, unsigned value, unsigned then, ByteVector otherwise) {
  return hn::IfThenElse(hn::Eq(bytes, all(value)), all(then), otherwise);
}

// code::second.
HWY_INLINE ByteVector second_code(ByteVector score, ByteVector gap) {
  const ByteVector same_result = hn::IfThenElse(hn::TestBit(score, all(1)), hn::Add(score, gap), hn::Sub(score, gap));
  return hn::IfThenElse(hn::TestBit(gap, all(1)), hn::Sub(gap, all(1)), same_result);
}

// as_result() of a score's code.
HWY_INLINE ByteVector result_code(ByteVector score) {
  const ByteVector without_plies = hn::Min(score, hn::Or(all(code::win(0)), hn::And(score, all(1))));
  const ByteVector result = hn::IfThenElse(hn::Lt(score, all(code::win(fifty_move_plies))), without_plies, score);
  return hn::IfThenZeroElse(hn::Gt(score, all(code::loss(fifty_move_plies))), result);
}

inline void keep_results(const Chunk& solved, Chunk& results) {
  const std::size_t entries = solved.shape().entries;
  const bool duck = solved.shape().duck;
  const std::uint8_t* const from = solved.bytes(score_dataset).data();
  std::uint8_t* const to = results.bytes(score_dataset).data();
  for (std::size_t at = 0; at < entries; at += hn::Lanes(ByteTag())) {
    const ByteVector score = result_code(load(from + at));
    hn::StoreU(score, ByteTag(), to + at);
    if (!duck) continue;
    const ByteVector second = result_code(second_code(load(from + at), load(from + entries + at)));
    // code::gap
    const ByteVector lesser = hn::Min(score, second);
    const ByteVector apart = hn::Sub(hn::Max(score, second), lesser);
    const auto results_differ = hn::Or(hn::TestBit(apart, all(1)), hn::Eq(lesser, all(code::draw)));
    const ByteVector gap = hn::IfThenElse(results_differ, hn::Add(second, all(1)), apart);
    hn::StoreU(hn::IfThenZeroElse(hn::Eq(score, second), gap), ByteTag(), to + entries + at);
  }
}

// The only square between two, or else no_square.
inline const std::array<RowBytes, 64>& midway_squares() {
  static const auto table = [] {
    std::array<RowBytes, 64> squares{};
    for (Square a = 0; a < 64; ++a)
      for (Square b = 0; b < 64; ++b)
        squares[a][b] = static_cast<std::uint8_t>(count(squares_between(a, b)) == 1 ? (a + b) / 2 : no_square);
    return squares;
  }();
  return table;
}

// The place in exceptional_pairs.
HWY_INLINE ByteVector pair_number(ByteVector score, ByteVector second) {
  constexpr unsigned late_win = code::win(fifty_move_plies);
  constexpr unsigned late_loss = code::loss(fifty_move_plies);
  const ByteVector of_score =
      if_equal(score, code::loss(0), 0, if_equal(score, late_loss, 3, if_equal(score, code::draw, 5, all(6))));
  const ByteVector of_second =
      if_equal(second, late_loss, 0, if_equal(second, code::draw, 1, if_equal(second, late_win, 2, all(3))));
  return hn::Add(of_score, of_second);
}

inline void label_rows(const Chunk& results, std::span<const Row> rows, int men, std::span<const Rivals> rivals,
                       std::span<Label> labels) {
  const std::size_t entries = results.shape().entries;
  const std::uint8_t* const scores = results.bytes(score_dataset).data();
  const std::array<RowBytes, 64>& midway = midway_squares();
  for (std::size_t first = 0; first < entries; first += 64) {
    const Squares& squares = rows[first / 64].squares;
    RowBytes pairs{};  // a label is duck_places times this,
    RowBytes rests;    // plus this
    for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(ByteTag())) {
      const ByteVector score = load(scores + first + lane);
      const ByteVector plain =
          if_equal(score, code::win(fifty_move_plies), 4, if_equal(score, code::loss(fifty_move_plies), 5, score));
      hn::StoreU(plain, ByteTag(), &rests[lane]);
      if (!results.shape().duck) continue;
      const ByteVector gap = load(scores + entries + first + lane);
      const ByteVector duck = load(scores + 2 * entries + first + lane);
      ByteVector place = duck;
      for (const auto [man, later] : rivals) {
        const RowBytes& from_man = midway[squares[man]];
        const ByteVector between = later == men - 1 ? load(&from_man[lane]) : all(from_man[squares[later]]);
        place = hn::IfThenElse(hn::Eq(duck, between), all(midway_between(man, later, men)), place);
      }
      const auto is_plain = hn::Eq(gap, all(0));
      hn::StoreU(hn::IfThenZeroElse(is_plain, pair_number(score, second_code(score, gap))), ByteTag(), &pairs[lane]);
      hn::StoreU(hn::IfThenElse(is_plain, plain, hn::Add(place, all(plain_scores.size()))), ByteTag(), &rests[lane]);
    }
    Label* const row = &labels[first];
#pragma omp simd
    for (std::size_t lane = 0; lane < 64; ++lane)
      row[lane] = static_cast<Label>(pairs[lane] * Label{duck_places} + rests[lane]);
  }
}

inline void paint_lanes(std::span<const Cell> cells, Label label, std::span<Label> labels) {
  const LabelTag tag;
  for (const auto [lanes, row] : cells) {
    Label* const first = &labels[std::size_t{64} * row];
    for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(tag)) {
      const auto bits = std::bit_cast<std::array<std::uint8_t, 8>>(lanes >> lane);
      hn::StoreU(hn::IfThenElse(hn::LoadMaskBits(tag, bits.data()), hn::Set(tag, label), hn::LoadU(tag, first + lane)),
                 tag, first + lane);
    }
  }
}

template <class Other>
HWY_INLINE Bitboard equal_lanes(const Label* row, Other other) {
  const LabelTag tag;
  Bitboard equal = 0;
  for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(tag)) {
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(tag, hn::Eq(hn::LoadU(tag, row + lane), other(lane)), bits.data());
    equal |= std::bit_cast<Bitboard>(bits) << lane;
  }
  return equal;
}

inline Bitboard find_label(const Label* row, Label label) {
  return equal_lanes(row, [label](std::size_t /*lane*/) HWY_ATTR { return hn::Set(LabelTag(), label); });
}

inline Bitboard find_differences(const Label* row, const Label* other) {
  return ~equal_lanes(row, [other](std::size_t lane) HWY_ATTR { return hn::LoadU(LabelTag(), other + lane); });
}

}  // namespace ducktb::results::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ducktb::results {

HWY_EXPORT(keep_results);
HWY_EXPORT(label_rows);
HWY_EXPORT(paint_lanes);
HWY_EXPORT(find_label);
HWY_EXPORT(find_differences);

void drop_depths(const Chunk& solved, Chunk& results) { HWY_DYNAMIC_DISPATCH(keep_results)(solved, results); }

void find_labels(const Chunk& results, std::span<const Row> rows, int men, std::span<const Rivals> rivals,
                 std::span<Label> labels) {
  HWY_DYNAMIC_DISPATCH(label_rows)(results, rows, men, rivals, labels);
}

void paint_cells(std::span<const Cell> cells, Label label, std::span<Label> labels) {
  HWY_DYNAMIC_DISPATCH(paint_lanes)(cells, label, labels);
}

Bitboard lanes_with(const Label* row, Label label) { return HWY_DYNAMIC_DISPATCH(find_label)(row, label); }

Bitboard lanes_that_differ(const Label* row, const Label* other) {
  return HWY_DYNAMIC_DISPATCH(find_differences)(row, other);
}

}  // namespace ducktb::results
#endif
