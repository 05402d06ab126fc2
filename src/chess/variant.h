#pragma once

#include <string_view>

#include "chess/piece.h"

namespace ducktb {

// All that decides which moves are legal.
struct Variant {
  Rules rules = Rules::duck;
  PieceSet pieces;

  bool has_duck() const { return rules == Rules::duck; }

  // The kinds that a pawn of a side with this many kings may become.
  std::string_view promotions(char pawn, int kings) const {
    if (pawn != 'H') return "QRBN";
    return rules == Rules::orthodox && kings == 1 ? "GWLCK" : "GWLC";
  }

  // Each side's men as letters. Throws InputError for an unknown piece, or kings that these rules do not allow.
  void check_men(std::string_view white_kinds, std::string_view black_kinds) const;
};

constexpr std::string_view name_of(Rules rules) { return rules == Rules::duck ? "duck" : "orthodox"; }

}  // namespace ducktb
