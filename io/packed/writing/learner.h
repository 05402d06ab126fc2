#pragma once

#include <functional>
#include <span>
#include <vector>

#include "io/packed/model.h"

namespace ducktb::packed {

// A respondent that knows the answers, and writes the interviews down.
class Transcript {
 public:
  // An entry's words are features that hold from there on, and questions. A question is this flag plus twice its
  // number plus its answer, then a count, then as many features of its own.
  static constexpr std::uint16_t question_flag = 0x8000;
  static_assert(feature_count <= question_flag);

  void begin_row() { row_.clear(); }
  void begin_entry() {
    starts_.push_back(words_.size());
    words_.insert(words_.end(), row_.begin(), row_.end());
  }
  void tell_of_row(Feature fact) { row_.push_back(fact); }
  void tell(auto... facts) { (words_.push_back(facts), ...); }
  bool ask(Question question, bool truth, auto... facts) {
    return ask_with_men(question, truth, 0, std::identity(), facts...);
  }
  bool ask_with_men(Question question, bool truth, int men, auto fact_of_man, auto... facts) {
    tell(question_flag + 2 * static_cast<unsigned>(question) + (truth ? 1 : 0), 1 + sizeof...(facts) + men,
         feature(group::bias, question), facts...);
    for (int man = 0; man < men; ++man) tell(fact_of_man(man));
    return truth;
  }

  std::size_t entries() const { return starts_.size(); }
  std::span<const std::uint16_t> operator[](std::size_t entry) const {
    const std::size_t end = entry + 1 < entries() ? starts_[entry + 1] : words_.size();
    return std::span(words_).subspan(starts_[entry], end - starts_[entry]);
  }
  void clear() {
    starts_.clear();
    words_.clear();
  }

 private:
  std::vector<std::uint16_t> row_;
  std::vector<std::uint16_t> words_;
  std::vector<std::size_t> starts_;
};

// A model's weights while they are fitted, by AdaGrad. It uses only arithmetic that IEEE 754 fixes, in one order, so
// that every machine gets the same weights.
class Learner {
 public:
  Learner();

  // Learns from one entry of a transcript, at a pace from 0 to 1. Returns about the bits that it would have taken.
  float learn(std::span<const std::uint16_t> words, float pace);
  // Zeroes for good the features that would not save their own bytes in a table `scale` times what has been seen.
  void prune(float scale);
  Model model(const Distances& distances) const;

 private:
  using Vector = float __attribute__((vector_size(16)));
  struct Row {
    std::array<Vector, model_width / 4> parts{};
  };

  float learn_answer(std::uint16_t word, const Row& sums, float pace, Row& slope);
  void nudge(Feature fact, const Row& slope, float energy, float rate);

  std::vector<Row> weights_;
  std::vector<float> energies_;  // the sum of each feature's squared slopes
};

}  // namespace ducktb::packed
