#pragma once

#include <optional>
#include <string_view>

#include "chess/fen_fields.h"
#include "chess/types.h"

// chess.com's form of a position. Its board has 14 x 14 squares, of which a game of two uses the middle 8 x 8.

namespace ducktb {

// "h7" is e4. The name is not empty.
std::optional<Square> parse_fen4_square(std::string_view name);

// The part of a text that is a FEN4, or the start of one. Empty if there is none.
std::string_view find_fen4(std::string_view text);

// The fields of the same position's FEN. Throws InputError, which names what it cannot read.
FenFields split_fen4(std::string_view text);

}  // namespace ducktb
