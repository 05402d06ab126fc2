#pragma once

#include <string>
#include <string_view>

#include "chess/fen_fields.h"
#include "chess/position.h"
#include "chess/variant.h"

namespace ducktb {

constexpr std::size_t max_fen_length = 4096;

// Reads a FEN or EPD of two to six fields, and throws InputError if it is no legal position of the variant.
// It forgives quotes, underscores for spaces, columns after the FEN, and an en passant square that no pawn can use.
Position parse_fen(const Variant& variant, std::string_view text);
Position parse_fen(const Variant& variant, const FenFields& fields);

// Throws InputError if no game of the variant can be played from this position.
void check_position(const Variant& variant, const Position& position);

std::string to_fen(const Position& position);

}  // namespace ducktb
