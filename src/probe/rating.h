#pragma once

#include <optional>
#include <string_view>

#include "chess/moves.h"
#include "table/score.h"

namespace ducktb {

// A result under the 50-move rule. The rule makes a draw of a cursed win or a blessed loss, and "maybe" means that it
// might. Moves are ranked in this order, in which one that no table knows may still be a win.
enum class Category : std::uint8_t { loss, maybe_loss, blessed_loss, draw, cursed_win, maybe_win, unknown, win };

// As lichess spells them: "cursed-win".
std::string_view name_of(Category category);
// The same result, for the other side.
Category opposite(Category category);
// What is left of it once a draw can be claimed.
Category after_claim(Category category);
// Whether a dtz table is needed to tell.
constexpr bool is_maybe(Category category) {
  return category == Category::maybe_win || category == Category::maybe_loss;
}

// What the tables at hand say of a position, for the side to move. Only the category heeds the clock.
struct Rating {
  Category category = Category::unknown;
  GameEnd end = GameEnd::none;
  std::optional<Score> dtm;  // always known once the game is over
  std::optional<Score> dtc;
  std::optional<Score> dtz;
  std::optional<Score> wdl;  // its plies are the most that dtz can be

  std::optional<Score>& operator[](Metric metric);
  const std::optional<Score>& operator[](Metric metric) const;

  // Whether it is a win or loss that ends the game before the clock can run out, even if no move resets it.
  bool ends_in_time(int clock) const;
  // The category that the scores imply.
  Category category_at(int clock) const;
};

struct RankedMove {
  Turn turn;
  Category category = Category::unknown;  // for the side that plays it
  Rating after;                           // of the position that it leads to, so for the opponent

  // For the side that plays it, whatever the clock.
  std::optional<Score> score(Metric metric) const;
};

}  // namespace ducktb
