#pragma once

#include <random>

#include "chess/moves.h"
#include "table/material.h"

namespace ducktb::testing {

// Any square of the set. The standard distributions differ between libraries, so this does without them.
inline Square random_square(Bitboard set, std::mt19937_64& random) {
  for (auto skip = random() % count(set); skip > 0; --skip) set &= set - 1;
  return lowest(set);
}

// A legal position with these men, either way round and with either side to move, and with a Duck if the rules have
// one.
inline Position random_position(const Variant& variant, const Material& material, std::mt19937_64& random) {
  constexpr Bitboard pawn_squares = 0x00ffffffffffff00;
  while (true) {
    const Material men = random() % 2 == 0 ? material : material.swapped();
    Position position;
    position.to_move = random() % 2 == 0 ? white : black;
    for (const Color color : {white, black}) {
      for (const char kind : men.side(color)) {
        const Bitboard allowed = ~position.occupied() & (is_pawn(kind) ? pawn_squares : all_squares);
        position.add(kind, color, random_square(allowed, random));
      }
    }
    if (variant.has_duck()) position.duck = random_square(~position.occupied(), random);
    if (variant.has_duck() || !in_check(variant, position, ~position.to_move)) return position;
  }
}

}  // namespace ducktb::testing
