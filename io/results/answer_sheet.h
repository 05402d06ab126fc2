#pragma once

#include <span>
#include <vector>

#include "io/results/questions.h"

namespace ducktb::results {

// Every question's answers for every row of a sample. The questions of whole rows come last.
class AnswerSheet {
 public:
  // So many counts after the last question's may be written over.
  static constexpr std::size_t at_once = 8;

  AnswerSheet(std::span<const Question> questions, int men, std::span<const Row> rows);

  std::size_t questions() const { return by_lane_ + by_row_; }
  Bitboard answers(std::size_t question, std::size_t row) const {
    if (question < by_lane_) return lanes_[row * by_lane_ + question];
    return whole_[row * by_row_ + question - by_lane_] != 0 ? all_squares : 0;
  }
  // For each question, how many of these entries answer yes.
  void count_answers(std::span<const Cell> cells, std::uint16_t* yes) const;

 private:
  std::size_t by_lane_;
  std::size_t by_row_;
  std::vector<Bitboard> lanes_;
  std::vector<std::uint16_t> whole_;  // all ones for a yes
};

}  // namespace ducktb::results
