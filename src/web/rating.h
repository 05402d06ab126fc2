#pragma once

#include <optional>
#include <vector>

#include "probe/best_moves.h"
#include "web/table_set.h"

namespace ducktb::web {

// For the side to move, in the order in which its opponent likes them. An unknown move may still be a win.
enum class Category : std::uint8_t { loss, unknown, blessed_loss, draw, cursed_win, win };

// What the tables at hand say of a position. The scores ignore its clock; the category heeds it if `dtz` is known.
struct Rating {
  GameEnd end = GameEnd::none;
  std::optional<Score> dtm;
  std::optional<Score> dtc;
  std::optional<Score> dtz;
  Category category = Category::unknown;
};

struct RatedMove {
  Turn turn;  // with its best Duck square
  Position after;
  Rating rating;  // of `after`, so from the opponent's side
};

// Rates one position and those that follow from it. A missing table makes a value unknown, not an error.
class Rater {
 public:
  Rater(const TableSet& tables, const Position& root);

  // One item for each legal piece move, best first.
  std::vector<RatedMove> moves() const;
  Rating root(const std::vector<RatedMove>& moves) const;
  // `clock_before` is the clock of the position before this one: at 100 a draw could have been claimed there.
  Rating rate(const Position& position, int clock_before) const;

  // Tells apart the positions, and the sets of metrics at hand for them.
  std::string key() const;
  // Whether no table that may yet appear would add to this rating, unless it changes key().
  bool is_final(const Rating& rating) const;

 private:
  struct Candidate {
    Turn turn;
    std::optional<Score> dtm;  // of the position after it, where that came with the turn
  };

  Rating rate(const Position& position, int clock_before, std::optional<Score> dtm) const;
  RatedMove rate(const Candidate& candidate) const;
  std::vector<Candidate> candidates() const;

  const TableSet& tables_;
  const Position& root_;
  bool has_dtc_;
  bool has_dtz_;
};

// Empty if a table is missing, or if no table can hold the position.
std::optional<Score> known_value(const Tablebase& tables, const Position& position);
// Whether the file of the position's own material is there.
bool has_table(const Tablebase& tables, const Position& position);

}  // namespace ducktb::web
