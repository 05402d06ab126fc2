#pragma once

#include <span>
#include <string>
#include <string_view>

#include "chess/moves.h"

namespace ducktb {

std::string square_name(Square square);

// "e7e8q,e8e7". A turn with no Duck square gives the first leg alone.
std::string to_uci(const Turn& turn);
// "e8=Q,e7".
std::string to_san(const Variant& variant, const Position& position, const Turn& turn);
// "e7e8,e8e7q".
std::string to_xboard(const Turn& turn);

// Reads any of those forms, and "e4@e5". A king's capture may lack its Duck leg, and is then given one.
// Throws InputError that says why the turn is not legal.
Turn parse_turn(const Variant& variant, const Position& position, std::string_view text);

// A whole game, with its Variant, FEN and Result tags.
std::string to_pgn(const Variant& variant, const Position& start, std::span<const Turn> turns);

}  // namespace ducktb
