#include "io/packed/writing/learner.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ducktb::packed {
namespace {

constexpr float learning_rate = 0.5F;
constexpr float output_rate = 0.1F;
constexpr float first_energy = 16;
constexpr float greatest_weight = 127.0F / weight_unit;
constexpr std::size_t most_told = 40;

// Within 0.09.
float rough_log2(float number) { return static_cast<float>(std::bit_cast<std::int32_t>(number)) / (1 << 23) - 127; }

template <class Row>
void add_to(Row& sums, const Row& row, float factor = 1) {
  for (std::size_t part = 0; part < sums.parts.size(); ++part) sums.parts[part] += row.parts[part] * factor;
}

template <class Row>
float product_of(const Row& a, const Row& b) {
  auto sums = a.parts[0] * b.parts[0];
  for (std::size_t part = 1; part < a.parts.size(); ++part) sums += a.parts[part] * b.parts[part];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

}  // namespace

Learner::Learner() : weights_(feature_count), energies_(feature_count, first_energy) {
  // Units that start alike would stay alike.
  unsigned noise = 1;
  const auto next = [&noise] { return static_cast<float>((noise = noise * 75 % 65537) % 128) / 128; };
  for (unsigned question = 0; question < static_cast<unsigned>(Question::count); ++question) {
    for (int unit = 0; unit < model_width; ++unit) {
      const float size = 0.3F + 0.4F * next();
      weights_[feature(group::output, question)].parts[unit / 4][unit % 4] = unit % 2 == 0 ? size : -size;
      weights_[feature(group::bias, question)].parts[unit / 4][unit % 4] = 2 * next() - 0.8F;
    }
  }
}

void Learner::nudge(Feature fact, const Row& slope, float energy, float rate) {
  energies_[fact] += energy;
  add_to(weights_[fact], slope, rate / std::sqrt(energies_[fact]));
}

// Moves the question's own weights, and gives the slope by which the sums should move.
float Learner::learn_answer(std::uint16_t word, const Row& sums, float pace, Row& slope) {
  const Feature output = feature(group::output, (word - Transcript::question_flag) / 2);
  Row hidden;
  for (std::size_t part = 0; part < sums.parts.size(); ++part)
    hidden.parts[part] = sums.parts[part] > 0 ? sums.parts[part] : Vector{};
  const float odds =
      std::clamp<float>(weight_unit * weight_unit * product_of(hidden, weights_[output]), -most_odds, most_odds);
  const float error =
      static_cast<float>(word % 2) - static_cast<float>(chance_of(static_cast<std::int16_t>(odds))) / 65536;
  for (std::size_t part = 0; part < sums.parts.size(); ++part)
    slope.parts[part] = sums.parts[part] > 0 ? weights_[output].parts[part] * error : Vector{};
  nudge(output, hidden, error * error, output_rate * pace * error);
  return -rough_log2(1 - std::abs(error));
}

float Learner::learn(std::span<const std::uint16_t> words, float pace) {
  // A feature that holds from some question on is moved once, by the slopes of those questions.
  std::array<std::uint16_t, most_told> told;
  std::array<Row, most_told> slopes_before;
  std::size_t count = 0;
  Row entry_sums;
  Row slopes;
  float bits = 0;
  while (!words.empty()) {
    if (words[0] < Transcript::question_flag) {
      add_to(entry_sums, weights_[words[0]]);
      told[count] = words[0];
      slopes_before[count++] = slopes;
      words = words.subspan(1);
      continue;
    }
    const std::span<const std::uint16_t> own = words.subspan(2, words[1]);
    Row sums = entry_sums;
    for (const Feature fact : own) add_to(sums, weights_[fact]);
    Row slope;
    bits += learn_answer(words[0], sums, pace, slope);
    const float energy = product_of(slope, slope);
    for (const Feature fact : own) nudge(fact, slope, energy, learning_rate * pace);
    add_to(slopes, slope);
    words = words.subspan(2 + own.size());
  }
  for (std::size_t at = 0; at < count; ++at) {
    Row slope = slopes;
    add_to(slope, slopes_before[at], -1);
    nudge(told[at], slope, product_of(slope, slope), learning_rate * pace);
  }
  return bits;
}

void Learner::prune(float scale) {
  constexpr float bits_per_energy = 0.25F;
  constexpr float stored_bits = 8 * (2 + model_width);
  for (Feature fact = feature(group::man_square, 0); fact < feature_count; ++fact) {
    // The energy measures how sharply the bits rise as the weights leave their place.
    const float saved =
        bits_per_energy * scale * (energies_[fact] - first_energy) * product_of(weights_[fact], weights_[fact]);
    if (saved > stored_bits) continue;
    weights_[fact] = Row();
    energies_[fact] = std::numeric_limits<float>::infinity();
  }
}

Model Learner::model(const Distances& distances) const {
  Model model;
  model.distances = distances;
  for (Feature fact = 0; fact < feature_count; ++fact) {
    for (int unit = 0; unit < model_width; ++unit) {
      const float weight = std::clamp(weights_[fact].parts[unit / 4][unit % 4], -greatest_weight, greatest_weight);
      model.weights[fact][unit] = static_cast<std::int16_t>(weight * weight_unit + (weight < 0 ? -0.5F : 0.5F));
    }
  }
  return model;
}

}  // namespace ducktb::packed
