#pragma once

#include <array>
#include <optional>
#include <string>

#include "table/material.h"
#include "table/score.h"

namespace ducktb {

// Results for the side to move.
struct Shares {
  std::uint64_t wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;

  std::uint64_t total() const { return wins + draws + losses; }
  void add(Score score, std::uint64_t weight = 1) {
    (score.is_win() ? wins : score.is_loss() ? losses : draws) += weight;
  }
  Shares& operator+=(const Shares& other) {
    wins += other.wins;
    draws += other.draws;
    losses += other.losses;
    return *this;
  }
  bool operator==(const Shares&) const = default;
};

using SideShares = std::array<Shares, 2>;  // by side to move

// The part of these positions, with either side to move, that `color` wins.
double won_part(const SideShares& shares, Color color);

struct Verdict {
  enum Kind : std::uint8_t { drawn, mostly_drawn, mostly_won, won };
  Kind kind = drawn;
  std::optional<Color> winner;  // empty if it is drawn, or if both sides have their part of the wins
};

// By the rule that docs/statistics.md states.
Verdict verdict_on(const SideShares& shares);
// "won", "mostly won", "mostly drawn" or "drawn".
std::string_view name_of(Verdict::Kind kind);
// "won for KQ", "mostly won, with wins for both sides".
std::string to_words(const Verdict& verdict, const Material& material);

// All positions of a table, or those with one pattern of colour-bound pieces.
struct Group {
  std::string name;    // "all", "same colour", "opposite colours", "BB apart from b"
  SideShares all;      // placements on the whole board
  SideShares sampled;  // those of the seeded sample
  SideShares quiet;    // those of the sample that no quick tactic decides
  Verdict verdict;

  // What the verdict rests on: `quiet`, or `all` where hardly any position is quiet.
  const SideShares& telling() const;
};

}  // namespace ducktb
