#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

#include "chess/types.h"

namespace ducktb {

// What the plies count to: the game's end (dtm), also a capture or promotion (dtc), also a pawn move (dtz).
// wdl is dtz without its depths: a stored win or loss is in 0 plies.
enum class Metric : std::uint8_t { dtm, dtc, dtz, wdl };

constexpr std::string_view name_of(Metric metric) {
  return metric == Metric::dtm ? "dtm" : metric == Metric::dtc ? "dtc" : metric == Metric::dtz ? "dtz" : "wdl";
}

// Whether pawn moves reset the count, and a result that takes more than fifty_move_plies is a draw.
constexpr bool counts_fifty_moves(Metric metric) { return metric == Metric::dtz || metric == Metric::wdl; }

// A result for the side to move. Greater is better: a quick win, a slow win, a draw, a slow loss, a quick loss.
class Score {
 public:
  static constexpr int max_plies = 31000;

  constexpr Score() = default;
  static constexpr Score draw() { return {}; }
  static constexpr Score win(int plies) { return Score(limit - plies); }
  static constexpr Score loss(int plies) { return Score(plies - limit); }
  // `sign` is 1 for a win, 0 for a draw and -1 for a loss.
  static constexpr Score of(int sign, int plies) { return Score(sign * (limit - plies)); }
  // Under orthodox rules, the side not to move is in check. It ranks above every win, so no move leads there.
  static constexpr Score illegal() { return Score(limit + 1); }

  constexpr bool is_draw() const { return value_ == 0; }
  constexpr bool is_win() const { return value_ > 0 && !is_illegal(); }
  constexpr bool is_loss() const { return value_ < 0; }
  constexpr bool is_illegal() const { return value_ > limit; }
  // 0 for a draw.
  constexpr int plies() const { return value_ == 0 ? 0 : limit - (value_ < 0 ? -value_ : value_); }

  // The score of the opponent, one ply earlier, who moves here.
  constexpr Score step_back() const { return is_draw() ? draw() : is_win() ? loss(plies() + 1) : win(plies() + 1); }
  // The same result, counted from nothing: what a resetting move sees in its target.
  constexpr Score reset() const { return is_win() ? win(0) : is_loss() ? loss(0) : *this; }
  // A result that takes longer than this is a draw.
  constexpr Score within(int most_plies) const { return plies() > most_plies ? draw() : *this; }

  constexpr auto operator<=>(const Score&) const = default;

 private:
  static constexpr int limit = 32000;
  constexpr explicit Score(int value) : value_(static_cast<std::int16_t>(value)) {}
  std::int16_t value_ = 0;
};

constexpr std::string_view result_name(Score score) {
  return score.is_win() ? "win" : score.is_loss() ? "loss" : score.is_draw() ? "draw" : "illegal";
}

// H.G. Muller's two scores and a square: a placement of the men before the opponent has put the Duck down.
// Under orthodox rules `second` equals `score`.
struct Entry {
  Score score;                      // the worst Duck square's value for the side to move
  Score second;                     // the next worst
  std::uint8_t square = no_square;  // where `score` is had, if the two differ

  static constexpr Entry uniform(Score score) { return {score, score, no_square}; }
  static constexpr Entry of(Score score, Score second, Square square) {
    return {score, second, static_cast<std::uint8_t>(score == second ? no_square : square)};
  }

  constexpr bool has_exception() const { return score != second; }
  // What the opponent can inflict when the Duck has to leave `duck`.
  constexpr Score given_duck_leaves(Square duck) const { return duck == square ? second : score; }
  constexpr Entry reset() const { return of(score.reset(), second.reset(), square); }
  constexpr bool operator==(const Entry&) const = default;
};

}  // namespace ducktb
