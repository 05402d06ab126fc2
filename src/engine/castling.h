#pragma once

#include <optional>
#include <string_view>

#include "chess/moves.h"

// No table holds castling rights, but an interface replays the whole game that led to an ending.
// The rights are kept as the squares of the rooks that may still castle.

namespace ducktb {

// A FEN's castling field, less the rights whose king or rook is not at home. Throws InputError.
Bitboard parse_castling(const Position& position, std::string_view field);

// The rights that are left in `position`, of those that were there a turn before.
Bitboard castling_left(const Position& position, Bitboard rooks);

// The position after castling, or nothing if the text is some other turn. Throws IllegalTurn.
std::optional<Position> play_castling(const Variant& variant, const Position& position, Bitboard rooks,
                                      std::string_view text);

}  // namespace ducktb
