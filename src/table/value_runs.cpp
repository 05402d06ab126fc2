#include "table/value_runs.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "table/value_runs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// code::gap without its branches, so that the loop over a chunk is vectorised.
inline std::uint16_t flat_gap(std::uint16_t score, std::uint16_t second) {
  const auto difference = static_cast<std::int16_t>(score - second);
  const auto distance = static_cast<std::uint16_t>(difference < 0 ? -difference : difference);
  const unsigned other_result =
      static_cast<unsigned>(score == 0) | static_cast<unsigned>(second == 0) | (distance & 1U);
  const std::uint16_t gap = other_result != 0 ? static_cast<std::uint16_t>(second + 1) : distance;
  return distance == 0 ? 0 : gap;
}

template <class Number>
void store_numbers(std::span<std::uint8_t> bytes, std::size_t entries, Number number) {
  std::uint8_t* const low = bytes.data();
  if (bytes.size() == entries) {
#pragma omp simd
    for (std::size_t i = 0; i < entries; ++i) low[i] = static_cast<std::uint8_t>(number(i));
    return;
  }
  std::uint8_t* const high = low + entries;
#pragma omp simd
  for (std::size_t i = 0; i < entries; ++i) {
    const std::uint16_t value = number(i);
    low[i] = static_cast<std::uint8_t>(value);
    high[i] = static_cast<std::uint8_t>(value >> 8);
  }
}

inline void split_scores(const std::uint16_t* score, std::size_t entries, std::span<std::uint8_t> bytes) {
  store_numbers(bytes, entries, [=](std::size_t i) HWY_ATTR { return score[i]; });
}

inline void split_gaps(const std::uint16_t* score, const std::uint16_t* second, std::size_t entries,
                       std::span<std::uint8_t> bytes) {
  store_numbers(bytes, entries, [=](std::size_t i) HWY_ATTR { return flat_gap(score[i], second[i]); });
}

inline void fill_squares(std::span<const std::uint8_t> gaps, const std::uint8_t* square,
                         std::span<std::uint8_t> bytes) {
  const std::uint8_t* const low = gaps.data();
  const std::uint8_t* const high = gaps.last(bytes.size()).data();
#if HWY_TARGET != HWY_SCALAR
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::Full128<std::uint8_t> tag;
  const auto none = hn::Zero(tag);
  const auto given = hn::Set(tag, 64);  // so that a1 is not 0
  const auto or_else = [&](auto squares, auto others)
                           HWY_ATTR { return hn::IfThenElse(hn::Eq(squares, none), others, squares); };
  auto last = none;
  for (std::size_t at = 0; at < bytes.size(); at += 16) {
    const auto gap = hn::Or(hn::LoadU(tag, low + at), hn::LoadU(tag, high + at));
    auto squares = hn::IfThenZeroElse(hn::Eq(gap, none), hn::Or(hn::LoadU(tag, square + at), given));
    squares = or_else(squares, hn::ShiftLeftBytes<1>(tag, squares));
    squares = or_else(squares, hn::ShiftLeftBytes<2>(tag, squares));
    squares = or_else(squares, hn::ShiftLeftBytes<4>(tag, squares));
    squares = or_else(squares, hn::ShiftLeftBytes<8>(tag, squares));
    squares = or_else(squares, last);
    last = hn::TableLookupBytes(squares, hn::Set(tag, 15));
    hn::StoreU(hn::AndNot(given, squares), tag, &bytes[at]);
  }
#else
  std::uint8_t last = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) bytes[at] = last = (low[at] | high[at]) != 0 ? square[at] : last;
#endif
}

// A perfect shuffle rotates the twelve bits of each byte's place by one, so six of them swap its two halves.
inline void transpose_squares(std::span<std::uint8_t> bytes) {
  static constexpr std::size_t half = 32 * 64;
  const auto shuffle = [](const std::uint8_t* from, std::uint8_t* to) HWY_ATTR {
#pragma omp simd
    for (std::size_t at = 0; at < half; ++at) {
      to[2 * at] = from[at];
      to[2 * at + 1] = from[at + half];
    }
  };
  alignas(64) std::array<std::uint8_t, 2 * half> shuffled;
  for (std::size_t first = 0; first < bytes.size(); first += shuffled.size()) {
    for (int round = 0; round < 3; ++round) {
      shuffle(&bytes[first], shuffled.data());
      shuffle(shuffled.data(), &bytes[first]);
    }
  }
}

// Signed 16-bit maxima are the ones that every vector unit has, so the codes are halved to fit.
inline RunSummary sum_up(const std::uint16_t* score, const std::uint16_t* second, std::size_t entries) {
  std::uint32_t exceptions = 0;
  std::uint32_t sum_second = 0;
  std::int16_t win = 0;
  std::int16_t loss = 0;
#pragma omp simd reduction(+ : exceptions, sum_second) reduction(max : win, loss)
  for (std::size_t i = 0; i < entries; ++i) {
    const auto half_score = static_cast<std::int16_t>(score[i] >> 1);
    const auto half_second = static_cast<std::int16_t>(second[i] >> 1);
    const auto score_lost = static_cast<std::int16_t>(-(score[i] & 1));
    const auto second_lost = static_cast<std::int16_t>(-(second[i] & 1));
    const auto score_win = static_cast<std::int16_t>(half_score & ~score_lost);
    const auto second_win = static_cast<std::int16_t>(half_second & ~second_lost);
    const auto score_loss = static_cast<std::int16_t>(half_score & score_lost);
    const auto second_loss = static_cast<std::int16_t>(half_second & second_lost);
    win = win > score_win ? win : score_win;
    win = win > second_win ? win : second_win;
    loss = loss > score_loss ? loss : score_loss;
    loss = loss > second_loss ? loss : second_loss;
    exceptions += static_cast<std::uint16_t>(score[i] != second[i]);
    sum_second += static_cast<std::uint16_t>(half_second - static_cast<std::int16_t>(half_second != 0));
  }
  return {exceptions, sum_second, win, loss};
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ducktb {

HWY_EXPORT(split_scores);
HWY_EXPORT(split_gaps);
HWY_EXPORT(fill_squares);
HWY_EXPORT(transpose_squares);
HWY_EXPORT(sum_up);

void store_scores(const std::uint16_t* score, std::size_t entries, std::span<std::uint8_t> bytes) {
  HWY_DYNAMIC_DISPATCH(split_scores)(score, entries, bytes);
}

void store_gaps(const std::uint16_t* score, const std::uint16_t* second, std::size_t entries,
                std::span<std::uint8_t> bytes) {
  HWY_DYNAMIC_DISPATCH(split_gaps)(score, second, entries, bytes);
}

void store_squares(std::span<const std::uint8_t> gaps, const std::uint8_t* square, std::span<std::uint8_t> bytes) {
  HWY_DYNAMIC_DISPATCH(fill_squares)(gaps, square, bytes);
}

void swap_last_axes(std::span<std::uint8_t> bytes) { HWY_DYNAMIC_DISPATCH(transpose_squares)(bytes); }

RunSummary summarise(const std::uint16_t* score, const std::uint16_t* second, std::size_t entries) {
  return HWY_DYNAMIC_DISPATCH(sum_up)(score, second, entries);
}

}  // namespace ducktb
#endif
