#pragma once

#include <string_view>
#include <vector>

#include "chess/piece.h"

namespace ducktb {

constexpr std::size_t max_betza_length = 64;

// White's rays, not yet grouped, in an order that does not depend on the spelling. Only a pawn may use the
// modifiers i and e. Throws InputError, naming what is not supported.
std::vector<Ray> parse_betza(std::string_view betza, bool for_pawn);

}  // namespace ducktb
