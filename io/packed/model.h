#pragma once

#include <array>
#include <vector>

#include "base/bytes.h"
#include "io/packed/features.h"
#include "io/packed/neighbours.h"

namespace ducktb::packed {

constexpr int model_width = sizeof(Lanes) / sizeof(std::int16_t);
constexpr int weight_unit = 32;  // a stored weight is a signed byte, and this stands for 1
// Odds are a logarithm: 1024 makes a yes about e times as likely as a no.
constexpr int most_odds = 32767;

// The chance of a yes, in 65536ths.
inline unsigned chance_of(std::int16_t odds) {
  static constexpr auto chances = [] {
    std::array<std::uint16_t, 1024> all{};
    constexpr std::uint64_t one = std::uint64_t{1} << 32;
    std::uint64_t against = one - one / 32;
    for (int step = 0; step < 512; ++step, against -= against / 16) {
      all[step] = static_cast<std::uint16_t>((one << 16) / (one + against));
      all[1023 - step] = static_cast<std::uint16_t>(65536 - all[step]);
    }
    return all;
  }();
  return chances[static_cast<std::uint16_t>(odds) / 64];
}

// Predicts the answers of one table's interviews. It is a network with one hidden layer: the features' weights are
// added up, negative sums become 0, and the question's own weights turn the sums into odds.
struct Model {
  struct alignas(16) Weights : std::array<std::int16_t, model_width> {};

  Distances distances = {1, 2, 3, 4, 5, 6, 7, 8};
  std::vector<Weights> weights = std::vector<Weights>(feature_count);

  Bytes serialize() const;
  // Fills a blank model. False if the bytes are none. Any model is safe to decode with.
  bool load(ByteSpan bytes);
};

}  // namespace ducktb::packed
