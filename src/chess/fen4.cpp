#include "chess/fen4.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "chess/notation.h"

namespace ducktb {
namespace {

constexpr int fen4_width = 14;
constexpr int fen4_margin = 3;

[[noreturn]] void refuse_fen4(std::string_view part, std::string_view text, std::string_view reason) {
  throw InputError(fmt::format("the FEN4's {} is {}, {}", part, excerpt(text), reason));
}

// One letter for each of the row's squares: the FEN's for a man or the Duck, 1 if it is empty, x if it is no square.
std::string letters_of_fen4_row(std::string_view row) {
  std::string letters;
  for (const std::string_view cell : words_of(row, ",")) {
    if (const std::optional<int> empty = parse_count(cell, fen4_width)) {
      letters.append(*empty, '1');
    } else if (cell == "x" || cell == "X") {
      letters += 'x';
    } else if (cell.ends_with("\u0398") && cell.size() <= 3) {
      letters += '*';
    } else if (cell.size() == 2 && is_one_of(cell[0], "ry") && is_one_of(cell[1], "KQRBNP")) {
      letters += cell[0] == 'r' ? cell[1] : to_lower(cell[1]);
    } else {
      refuse_fen4("cell", cell, "not x, a number, the Duck's Theta, or r or y and one of KQRBNP");
    }
  }
  if (letters.size() != fen4_width) refuse_fen4("row", row, fmt::format("which has {} cells, not 14", letters.size()));
  return letters;
}

std::string board_of_fen4(std::string_view text) {
  const std::vector<std::string_view> rows = words_of(text, "/");
  if (rows.size() != fen4_width) throw InputError(fmt::format("the FEN4 has {} rows, not 14", rows.size()));
  std::string board;
  for (int row = 0; row < fen4_width; ++row) {
    const std::string letters = letters_of_fen4_row(rows[row]);
    for (int column = 0; column < fen4_width; ++column) {
      const bool inside = on_board(column - fen4_margin, row - fen4_margin);
      if (inside ? letters[column] == 'x' : !is_one_of(letters[column], "x1"))
        refuse_fen4("row", rows[row], "but the board must be the squares d4 to k11, all of them and no others");
      if (inside) board += letters[column];
    }
    if (on_board(0, row - fen4_margin)) board += '/';
  }
  return board;
}

// Each of the four players has an item, in the order red, blue, yellow, green: `('h6:h7','','','')`.
std::string en_passant_of_fen4(std::string_view value, bool white_to_move) {
  const std::vector<std::string_view> players = words_of(value, "(),");
  if (players.size() != 4) refuse_fen4("enPassant", value, "not four items");
  std::string field;
  for (const std::string_view name : words_of(players[white_to_move ? 2 : 0], "'\":")) {
    const std::optional<Square> square = parse_fen4_square(name);
    if (!square) refuse_fen4("en passant square", name, "not one from d4 to k11");
    field += square_name(*square);
  }
  return field;
}

void read_fen4_options(std::string_view options, FenFields& fields) {
  constexpr std::array<std::string_view, 6> of_no_effect{"wb",       "noCorners", "boxOffset",
                                                         "resigned", "flagged",   "stalemated"};
  while (!options.empty()) {
    const std::size_t colon = std::min(options.find(':'), options.size() - 1);
    const std::size_t from = options.substr(colon + 1).starts_with('(') ? options.find(')', colon) : colon;
    const std::string_view option = options.substr(0, options.find(',', from));
    options.remove_prefix(std::min(options.size(), option.size() + 1));
    const std::vector<std::string_view> words = words_of(option, "'\":");
    const std::string_view name = words.size() < 2 ? "" : words[0];
    if (name == "enPassant") {
      fields.en_passant = en_passant_of_fen4(option.substr(colon + 1), fields.side == "w");
    } else if (!(name == "dim" && words[1] == "8x8") && !(name == "pawnBaseRank" && words[1] == "5") &&
               std::ranges::find(of_no_effect, name) == of_no_effect.end()) {
      refuse_fen4("option", option, "which is not supported; remove it if it changes no rule");
    }
  }
}

std::string castling_of_fen4(std::string_view kingside, std::string_view queenside) {
  std::string field;
  for (const auto& [flags, letter] : {std::pair{kingside, 'K'}, {queenside, 'Q'}}) {
    if (flags.size() != 7 || flags.find_first_not_of("01,") != std::string_view::npos)
      refuse_fen4("castling field", flags, "not four of 0 or 1");
    if (flags[0] == '1') field += letter;
    if (flags[4] == '1') field += to_lower(letter);
  }
  return field;
}

}  // namespace

std::optional<Square> parse_fen4_square(std::string_view name) {
  const int file = name[0] - 'a' - fen4_margin;
  const int rank = parse_count(name.substr(1), fen4_width).value_or(0) - 1 - fen4_margin;
  return on_board(file, rank) ? std::optional(square_at(file, rank)) : std::nullopt;
}

std::string_view find_fen4(std::string_view text) {
  for (std::size_t at = 0; at + 10 <= text.size(); ++at) {
    if (!is_upper(text[at]) || text[at + 1] != '-' || text[at + 3] != ',' || text[at + 9] != '-') continue;
    std::size_t end = at;
    for (int row = 1; row < fen4_width && end != std::string_view::npos; ++row) end = text.find('/', end + 1);
    if (end == std::string_view::npos || text.find("/x,", end + 1) != std::string_view::npos) return text.substr(at);
    const std::string_view found = text.substr(at, text.find_first_of("\t;|\"'`#", end) - at);
    return found.substr(0, found.find_last_not_of(", \r\n") + 1);
  }
  return {};
}

FenFields split_fen4(std::string_view text) {
  std::string fen4(find_fen4(text));
  std::erase_if(fen4, [](char c) { return is_one_of(c, " _\t\r\n"); });
  std::string options;
  if (const std::size_t open = fen4.find('{'), close = fen4.find('}'); open < close && close != std::string::npos) {
    options = fen4.substr(open + 1, close - open - 1);
    fen4.erase(open, close - open + 1);
  }
  // The mover, who is out, the two kinds of castling, the points, the clock and the board.
  const std::vector<std::string_view> parts = words_of(fen4, "-");
  if (parts.size() != 7)
    throw InputError(fmt::format("the FEN4 has {} parts joined by '-' besides its options, not 7", parts.size()));
  if (parts[0] != "R" && parts[0] != "Y") refuse_fen4("mover", parts[0], "not R for White or Y for Black");
  FenFields fields;
  fields.board = board_of_fen4(parts[6]);
  fields.side = parts[0] == "R" ? "w" : "b";
  fields.castling = castling_of_fen4(parts[2], parts[3]);
  fields.clock = parts[5];
  read_fen4_options(options, fields);
  return fields;
}

}  // namespace ducktb
