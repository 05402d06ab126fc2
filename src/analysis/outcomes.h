#pragma once

#include <array>
#include <optional>
#include <string>

#include "table/material.h"
#include "table/score.h"

namespace ducktb {

// Positions by their result for the side to move.
struct Outcomes {
  std::uint64_t wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;

  std::uint64_t total() const { return wins + draws + losses; }
  void add(Score score, std::uint64_t weight = 1) {
    (score.is_win() ? wins : score.is_loss() ? losses : draws) += weight;
  }
  Outcomes& operator+=(const Outcomes& other) {
    wins += other.wins;
    draws += other.draws;
    losses += other.losses;
    return *this;
  }
  bool operator==(const Outcomes&) const = default;
};

using SideOutcomes = std::array<Outcomes, 2>;  // by side to move

// The share of these positions, with either side to move, that `color` wins.
double won_share(const SideOutcomes& outcomes, Color color);

struct Verdict {
  enum Kind : std::uint8_t { drawn, mostly_drawn, mostly_won, won };
  Kind kind = drawn;
  std::optional<Color> winner;  // empty if it is drawn, or if both sides have their share of the wins
};

// By the rule that docs/statistics.md states.
Verdict verdict_on(const SideOutcomes& outcomes);
// "won", "mostly won", "mostly drawn" or "drawn".
std::string_view name_of(Verdict::Kind kind);
// "won for KQ", "mostly won, with wins for both sides".
std::string to_words(const Verdict& verdict, const Material& material);

// All positions of a table, or those with one pattern of colour-bound pieces.
struct Group {
  std::string name;      // "all", "same colour", "opposite colours", "BB apart from b"
  SideOutcomes all;      // placements on the whole board
  SideOutcomes sampled;  // those of the seeded sample
  SideOutcomes quiet;    // those of the sample that no quick tactic decides
  Verdict verdict;

  // What the verdict rests on: `quiet`, or `all` where hardly any position is quiet.
  const SideOutcomes& telling() const;
};

}  // namespace ducktb
