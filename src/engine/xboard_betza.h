#pragma once

#include <string>

#include "chess/piece.h"

namespace ducktb {

// The moves of a piece that is no pawn, in Betza that XBoard reads as we do. XBoard knows no doubled atoms, wants its
// modifiers in one order, and takes directions on K and Q in another way.
std::string betza_for_xboard(const PieceType& piece);

}  // namespace ducktb
