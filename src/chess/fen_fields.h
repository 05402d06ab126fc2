#pragma once

#include <string>
#include <string_view>

namespace ducktb {

// A FEN's fields, picked out of a line as people write it. Those that it lacks are empty.
struct FenFields {
  std::string board;
  std::string side;
  std::string castling;
  std::string en_passant;
  std::string clock;
  std::string move_number;
};

// Throws InputError if the text is too long, or goes on with moves.
FenFields split_fen(std::string_view text);

}  // namespace ducktb
