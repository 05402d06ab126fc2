#pragma once

#include <string>
#include <string_view>

#include "chess/variant.h"

namespace ducktb {

// A game as the protocols name it.
struct NamedVariant {
  Rules rules;
  std::string start_fen;
  bool engine_defined = false;  // the interface has to be told its start position
};

// `piece` is the man that White has in egt-D. Throws InputError for an unknown name.
NamedVariant find_variant(std::string_view name, char piece);

// The letters that the option `piece` offers.
std::string egt_pieces(const PieceSet& pieces);
// Throws InputError unless the text is one of them.
char parse_egt_piece(const PieceSet& pieces, std::string_view text);

}  // namespace ducktb
