#pragma once

#include <string>
#include <string_view>

#include "chess/position.h"
#include "chess/variant.h"

namespace ducktb {

constexpr std::size_t max_fen_length = 4096;

// Reads a FEN or EPD of two to six fields, or a FEN4, and throws InputError if it is no legal position of the variant.
// It leaves out castling and en passant rights that cannot be used. A finished Duck game lacks the mover's king.
Position parse_game_fen(const Variant& variant, std::string_view text);
// The same for a position to look up: castling rights are refused.
Position parse_fen(const Variant& variant, std::string_view text);

// Throws InputError if no game of the variant can be in this position.
void check_position(const Variant& variant, const Position& position);

std::string to_fen(const Position& position);

}  // namespace ducktb
