#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace ducktb {

// A FEN's fields. Those that it lacks are empty.
struct FenFields {
  std::string board;
  std::string side;
  std::string castling;
  std::string en_passant;
  std::string clock;
  std::string move_number;
};

// Forgives quotes, underscores for spaces, a label or PGN tag, and EPD operations, a result or a # comment after the
// fields. Throws InputError for any other word, and for too long a text.
FenFields split_fen(std::string_view text);

inline bool looks_like_board(std::string_view word) { return std::ranges::count(word, '/') >= 7; }

// The runs of letters that are not `gaps`.
std::vector<std::string_view> words_of(std::string_view text, std::string_view gaps);

// Undoes what word processors and web pages make of spaces, quotes and dashes.
std::string without_look_alikes(std::string_view text);

}  // namespace ducktb
