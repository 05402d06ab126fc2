#pragma once

#include <array>
#include <string>
#include <vector>

#include "table/chunk.h"
#include "table/layout.h"

namespace ducktb {

// Counts over all placements of the men on the whole board, like men counted once, illegal ones left out.
struct SideStatistics {
  std::uint64_t wins = 0;  // these three by `score`
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;
  int longest_win = 0;  // these two over `score` and `second`
  int longest_loss = 0;
  std::uint64_t exceptions = 0;
  std::uint64_t sum_score = 0;
  std::uint64_t sum_second = 0;
  std::string longest_win_fen;               // empty if there is no win; under Duck rules it has a Duck
  std::vector<std::uint64_t> wins_by_plies;  // by `score`, with no zeros at the end
  std::vector<std::uint64_t> losses_by_plies;
  // Leaves the FEN out: it is an example, not a count.
  bool operator==(const SideStatistics& other) const;
};

using Statistics = std::array<SideStatistics, 2>;  // by side to move

// Adds up a table's statistics. Parts may be counted apart, in any order, and joined.
class Census {
 public:
  // Counts `entries` values, from `offset` on, that belong at `first` and after. They lie within one chunk, and
  // each counts so many `times`.
  void add(const Layout& layout, Index first, const Values& values, std::size_t offset, std::size_t entries,
           std::uint64_t times = 1);
  void join(const Census& other);
  // The FENs have no Duck yet, since its square takes a merge to find.
  Statistics finish(const Layout& layout, Rules rules) const;

  std::vector<std::uint8_t> serialize() const;
  static Census deserialize(std::span<const std::uint8_t> bytes);

 private:
  struct Totals {
    std::uint64_t exceptions = 0;
    std::uint64_t sum_second = 0;
    std::uint64_t longest_loss_code = 0;
    std::uint64_t longest_win_code = 0;
    Index longest_win_index = 0;  // the first

    void join(const Totals& other);
  };
  struct Side {
    std::vector<std::uint64_t> scores;  // weighted counts by score code
    Totals totals;

    void add(Index first, std::span<const std::uint16_t> score, std::span<const std::uint16_t> second,
             std::uint64_t weight);
  };
  std::array<Side, 2> sides_;
};

}  // namespace ducktb
