#pragma once

#include <array>
#include <cstdint>

#include "io/results/questions.h"
#include "table/score.h"

namespace ducktb::results {

// An entry as one number. The first have equal scores. The others are exceptions: two scores, and a place for the Duck.
using Label = std::uint16_t;

// The first four labels are also their scores' codes.
constexpr std::array plain_scores = {Score::draw(),
                                     Score::illegal(),
                                     Score::win(0),
                                     Score::loss(0),
                                     Score::win(fifty_move_plies),
                                     Score::loss(fifty_move_plies)};

struct ScorePair {
  Score score;
  Score second;
  bool operator==(const ScorePair&) const = default;
};
constexpr auto exceptional_pairs = [] {
  constexpr std::array rising = {plain_scores[3], plain_scores[5], plain_scores[0], plain_scores[4], plain_scores[2]};
  std::array<ScorePair, 10> pairs;
  for (std::size_t made = 0, worse = 0; worse < rising.size(); ++worse)
    for (std::size_t better = worse + 1; better < rising.size(); ++better)
      pairs[made++] = {rising[worse], rising[better]};
  return pairs;
}();

// A square, or the one midway between two men, of whom the later is among the last three.
constexpr std::size_t duck_places = 64 + 3 * 6;
constexpr int midway_between(int man, int later_man, int men) { return 64 + 6 * (men - 1 - later_man) + man; }

constexpr std::size_t label_count = plain_scores.size() + exceptional_pairs.size() * duck_places;

constexpr bool is_label_of(Label label, bool duck) {
  return duck ? label < label_count && label != 1 : label < plain_scores.size();
}

constexpr Entry entry_of_label(Label label, const Squares& squares, int men) {
  if (label < plain_scores.size()) return Entry::uniform(plain_scores[label]);
  const auto [score, second] = exceptional_pairs[(label - plain_scores.size()) / duck_places];
  const auto place = static_cast<int>((label - plain_scores.size()) % duck_places);
  if (place < 64) return Entry::of(score, second, place);
  return Entry::of(score, second, (squares[(place - 64) % 6] + squares[(men - 1 - (place - 64) / 6) & 7]) / 2);
}

}  // namespace ducktb::results
