#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <string_view>

#include "../support/tables.h"
#include "chess/fen.h"
#include "chess/moves.h"
#include "table/material.h"

namespace ducktb::testing {

// The seed is fixed, unless RC_PARAMS in the environment asks for another.
inline void check_property(const std::function<void()>& property) {
  ::setenv("RC_PARAMS", "seed=1 max_success=2000", 0);
  EXPECT_TRUE(rc::check([&] { property(); }));
}

// These draw their choices inside a property, so that RapidCheck can shrink them.

inline int any_below(std::size_t end) { return *rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(end))); }

template <class Range>
auto any_item(const Range& items) {
  RC_PRE(!items.empty());
  return *(items.begin() + any_below(items.size()));
}

inline Square any_square(Bitboard set) {
  for (int skip = any_below(count(set)); skip > 0; --skip) set &= set - 1;
  return lowest(set);
}

inline Variant any_variant() {
  static const std::array variants = {variant_of(Rules::duck, {"X=FAmW", "Z=nDfR2mlF"}),
                                      variant_of(Rules::orthodox, {"X=NN", "Z=cBmW"})};
  return any_item(variants);
}

// Two kings and up to `most_others` men of every kind, pawns most often.
inline Material any_material(const Variant& variant, int most_others) {
  std::array<std::string, 2> sides = {"K", "K"};
  for (int others = any_below(most_others + 1); others > 0; --others) {
    const char kind = any_item(std::string_view("QRBNPPPPYYYHAGWMCELXZK"));
    std::array<std::string, 2> grown = sides;
    grown[any_below(2)] += kind;
    try {
      variant.check_men(grown[white], grown[black]);
      sides = grown;
    } catch (const InputError&) {
      continue;  // such as a second king under Duck rules
    }
  }
  return {sides[white], sides[black]};
}

// A legal position, with no Duck yet.
inline Position any_placement(const Variant& variant, const Material& material) {
  constexpr Bitboard pawn_squares = 0x00ffffffffffff00;
  Position position;
  position.to_move = any_below(2) == 0 ? white : black;
  for (const Color color : {white, black})
    for (const char kind : material.side(color))
      position.add(kind, color, any_square(~position.occupied() & (is_pawn(kind) ? pawn_squares : all_squares)));
  if (!variant.has_duck() && in_check(variant, position, ~position.to_move)) position.to_move = ~position.to_move;
  RC_PRE(variant.has_duck() || !in_check(variant, position, ~position.to_move));
  RC_LOG() << to_fen(position) << '\n';
  return position;
}

// Double steps are favoured, since they bring en passant rights.
inline Turn any_turn(const Variant& variant, const Position& position) {
  const MoveList moves = legal_moves(variant, position);
  const Move* double_step = std::ranges::find_if(moves, &Move::double_step);
  const Move move = double_step != moves.end() && any_below(2) == 1 ? *double_step : any_item(moves);
  return {move, variant.has_duck() ? any_square(duck_squares(variant, position, move)) : no_square};
}

}  // namespace ducktb::testing
