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
  bool operator==(const SideStatistics&) const = default;
};

using Statistics = std::array<SideStatistics, 2>;  // by side to move

// Adds up a table's statistics. Parts may be counted apart, in any order, and joined.
class Census {
 public:
  // Counts `entries` values, from `offset` on, that belong at `first` and after. They lie within one chunk.
  void add(const Layout& layout, Index first, const Values& values, std::size_t offset, std::size_t entries);
  void join(const Census& other);
  Statistics finish(const Layout& layout, Rules rules) const;

  std::vector<std::uint8_t> serialize() const;
  static Census deserialize(std::span<const std::uint8_t> bytes);

 private:
  struct Side {
    std::vector<std::uint64_t> scores;  // weighted counts by score code
    std::vector<std::uint64_t> seconds;
    std::uint64_t exceptions = 0;
    std::uint64_t longest_win_code = 0;
    Index longest_win_index = 0;
    std::uint64_t longest_win_square = no_square;  // the entry's exception, if any
    std::uint64_t longest_win_is_second = 0;
  };
  std::array<Side, 2> sides_;
};

}  // namespace ducktb
