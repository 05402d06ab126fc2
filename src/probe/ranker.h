#pragma once

#include <array>
#include <initializer_list>
#include <limits>
#include <optional>
#include <vector>

#include "chess/game.h"
#include "probe/rating.h"
#include "probe/tablebase.h"

namespace ducktb {

// What puts one move before another.
enum class Aim : std::uint8_t {
  mate,        // the category, then the depth to mate
  conversion,  // the category, then the depth to a capture or promotion
  zeroing,     // the category, then the depth to a capture or pawn move
  depth        // the depth alone, whatever the clock
};

// The aim that goes by this metric's depths.
constexpr Aim aim_of(Metric metric) {
  return metric == Metric::dtz ? Aim::zeroing : metric == Metric::dtc ? Aim::conversion : Aim::mate;
}

// Whether `a` is the better of two moves from one position. If neither is, they are equal.
bool ranks_before(const RankedMove& a, const RankedMove& b, Aim aim = Aim::mate);

struct Ranking {
  Rating rating;
  std::vector<RankedMove> moves;  // each legal piece move with its best Duck square, best first
};

// Rates positions and ranks moves under the 50-move rule, by whichever tables are at hand. It takes any position of a
// game: one with many men or with castling rights is unknown. It only points to the tables, and is safe from many
// threads. A damaged table throws BadTable.
class Ranker {
 public:
  // One variant's tables, of one to four different metrics.
  Ranker(std::initializer_list<const Tablebase*> tables);
  // The same, but where a table of this metric, which is one of those, is missing, it throws MissingTable.
  Ranker requiring(Metric metric) const;

  const Variant& variant() const { return *variant_; }

  // If is_maybe(category), build the dtz table of the position's material and ask again: it is used at once.
  Rating rate(const Position& position) const;
  // A legal turn, with the Duck where the turn puts it.
  RankedMove rate(const Position& position, const Turn& turn) const;
  // A legal piece move, with each square that the Duck may go to, from a1 to h8. Empty under orthodox rules.
  std::vector<RankedMove> rate_duck_squares(const Position& position, const Move& move) const;

  Ranking rank(const Position& position, Aim aim = Aim::mate) const;
  // The first of those moves, for far fewer probes. Empty when the game is over.
  std::optional<RankedMove> best(const Position& position, Aim aim = Aim::mate) const;
  // The aim to play by, with which a winner does not drift into a draw by repetition.
  Aim aim_in(const Game& game) const;

  // Plays the best moves until the game ends or a draw can be claimed, or for so many plies. It stops short at a plain
  // draw, and at a move that no table knows. With Aim::mate it goes by aim_in().
  std::vector<RankedMove> play_out(Game& game, Aim aim = Aim::mate,
                                   std::size_t most_plies = std::numeric_limits<std::size_t>::max()) const;

 private:
  class Placement;
  class Root;
  using Shelf = std::array<const Tablebase*, 4>;  // by metric

  static constexpr std::size_t slot_of(Metric metric) { return static_cast<std::size_t>(metric); }
  // The tables that hold this material.
  Shelf shelf_for(const Position& position) const;

  const Variant* variant_;
  Shelf tables_{};
  std::optional<Metric> required_;
};

// Throws BadTable, for values that cannot all be right.
[[noreturn]] void report_contradiction(const Tablebase& tables, const Position& position);

}  // namespace ducktb
