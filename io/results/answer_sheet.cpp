#include "io/results/answer_sheet.h"

#include <algorithm>
#include <cstring>

namespace ducktb::results {

AnswerSheet::AnswerSheet(std::span<const Question> questions, int men, std::span<const Row> rows)
    : by_lane_(std::ranges::count_if(questions, [=](const Question& each) { return !each.is_of_whole_rows(men); })),
      by_row_(questions.size() - by_lane_),
      lanes_(rows.size() * by_lane_ + at_once),
      whole_(rows.size() * by_row_ + at_once) {
  for (std::size_t question = 0; question < by_lane_; ++question) {
    RowQuestion(questions[question], men).with_asker([&, stride = by_lane_](auto ask) {
      Bitboard* const first = &lanes_[question];
      for (std::size_t row = 0; row < rows.size(); ++row) first[row * stride] = ask(rows[row]);
    });
  }
  for (std::size_t question = 0; question < by_row_; ++question) {
    RowQuestion(questions[by_lane_ + question], men).with_asker([&, stride = by_row_](auto ask) {
      std::uint16_t* const first = &whole_[question];
      for (std::size_t row = 0; row < rows.size(); ++row)
        first[row * stride] = static_cast<std::uint16_t>(ask(rows[row]));
    });
  }
}

void AnswerSheet::count_answers(std::span<const Cell> cells, std::uint16_t* yes) const {
  for (std::size_t first = 0; first < by_lane_; first += at_once) {
    std::array<std::uint64_t, at_once> sums{};  // they stay in registers
    for (const auto [lanes, row] : cells) {
      const Bitboard* answers = &lanes_[row * by_lane_ + first];
#pragma GCC unroll 8
      for (std::size_t each = 0; each < at_once; ++each) sums[each] += count(lanes & answers[each]);
    }
#pragma GCC unroll 8
    for (std::size_t each = 0; each < at_once; ++each) yes[first + each] = static_cast<std::uint16_t>(sums[each]);
  }
  using Counts = std::uint16_t __attribute__((vector_size(2 * at_once)));
  std::array<Counts, Question::most / at_once> sums;
  const std::size_t parts = (by_row_ + at_once - 1) / at_once;
  std::fill_n(sums.begin(), parts, Counts{});
  for (const auto [lanes, row] : cells) {
    const auto size = static_cast<std::uint16_t>(count(lanes));
    for (std::size_t part = 0; part < parts; ++part) {
      Counts answers;
      std::memcpy(&answers, &whole_[row * by_row_ + part * at_once], sizeof answers);
      sums[part] += answers & size;
    }
  }
  std::memcpy(yes + by_lane_, sums.data(), parts * sizeof(Counts));
}

}  // namespace ducktb::results
