#include "chess/fen.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "chess/moves.h"
#include "chess/notation.h"

namespace ducktb {
namespace {

constexpr int max_counter = 99999;

void place(Position& position, char letter, Square square) {
  if (letter == '*') {
    if (position.duck != no_square) throw InputError("the FEN has two Ducks; keep one '*'");
    position.duck = square;
  } else if (position.size == Position::max_men) {
    throw InputError(fmt::format("too many men: a FEN may have {} at most", Position::max_men));
  } else {
    position.add(to_upper(letter), is_upper(letter) ? white : black, square);
  }
}

void read_rank(Position& position, std::string_view text, int rank) {
  int file = 0;
  for (const char letter : text) {
    if (letter >= '1' && letter <= '9') {
      file += letter - '0';
      continue;
    }
    if (letter != '*' && !is_upper(to_upper(letter)))
      throw InputError(fmt::format("{} on rank {} of the FEN is not a piece", excerpt({&letter, 1}), rank + 1));
    if (file < 8) place(position, letter, square_at(file, rank));
    ++file;
  }
  if (file != 8) throw InputError(fmt::format("rank {} of the FEN has {} squares, not 8", rank + 1, file));
}

void read_board(Position& position, std::string_view board) {
  if (board.empty()) throw InputError("the FEN is empty");
  if (board.ends_with('/') && std::ranges::count(board, '/') == 8) board.remove_suffix(1);
  const auto ranks = std::ranges::count(board, '/') + 1;
  if (ranks == 1)
    throw InputError(fmt::format("{} is not a FEN, which starts with 8 ranks joined by '/'", excerpt(board)));
  if (ranks != 8) throw InputError(fmt::format("the FEN has {} ranks, not 8", ranks));
  for (int rank = 7; rank >= 0; --rank) {
    const std::string_view text = board.substr(0, board.find('/'));
    read_rank(position, text, rank);
    board.remove_prefix(std::min(board.size(), text.size() + 1));
  }
}

Color read_side(std::string_view field) {
  if (field.empty()) throw InputError("the FEN does not say who is to move; add ' w' or ' b'");
  const std::string side = lower_case(field);
  if (side != "w" && side != "b") throw InputError(fmt::format("the side to move is {}, not w or b", excerpt(field)));
  return side == "w" ? white : black;
}

void check_castling(std::string_view field) {
  if (field.find_first_not_of('-') == std::string_view::npos) return;
  if (lower_case(field).find_first_not_of("kqabcdefgh-") == std::string::npos)
    throw InputError(fmt::format("tables hold no castling rights; write '-' for {}", excerpt(field)));
  throw InputError(fmt::format("the FEN's castling field is {}, not '-'", excerpt(field)));
}

int read_counter(std::string_view field, std::string_view name, int least) {
  if (field.empty() || field == "-") return least;
  const std::optional<int> value = parse_count(field, max_counter);
  if (!value)
    throw InputError(fmt::format("the FEN's {} is {}, not a number up to {}", name, excerpt(field), max_counter));
  return std::max(*value, least);
}

// Whether the man stands where a double step over `passed` ends.
bool ends_double_step(const Variant& variant, const Man& man, Square passed) {
  return is_pawn(man.kind) && std::ranges::any_of(variant.pieces[man.kind].steps_to(man.color, man.square),
                                                  [&](const Step& step) { return step.path == bit(passed); });
}

// The squares of the pawns that may just have passed `passed`, and can be taken there.
Bitboard passers_over(const Variant& variant, const Position& position, Square passed) {
  Bitboard passers = 0;
  for (const Man& man : position.men()) {
    if (man.color != position.to_move && ends_double_step(variant, man, passed) &&
        can_take_en_passant(variant, position, passed, man.square))
      passers |= bit(man.square);
  }
  return contains(position.occupied(), passed) ? 0 : passers;
}

void read_en_passant(const Variant& variant, Position& position, std::string_view field) {
  if (field.empty() || field == "-") return;
  const std::string text = lower_case(field);
  const std::optional<Square> passed = parse_square(text.substr(0, 2));
  const std::optional<Square> passer = text.size() > 2 ? parse_square(text.substr(2)) : no_square;
  if (!passed || !passer)
    throw InputError(fmt::format("the FEN's en passant field is {}, not a square or '-'", excerpt(field)));
  Bitboard passers = passers_over(variant, position, *passed);
  if (*passer != no_square) passers &= bit(*passer);
  if (passers == 0 || position.duck == *passed) return;
  if (more_than_one(passers)) {
    throw InputError(fmt::format("two pawns may have passed {0}; add the pawn's square, as in {0}{1}", text,
                                 square_name(lowest(passers))));
  }
  position.passed = *passed;
  position.passer = lowest(passers);
}

void check_squares(const Variant& variant, const Position& position) {
  if (position.duck != no_square && !variant.has_duck())
    throw InputError("orthodox rules have no Duck; remove the '*' or use --rules duck");
  Bitboard taken = position.duck == no_square ? 0 : bit(position.duck);
  for (const Man& man : position.men()) {
    if (man.square >= 64 || contains(taken, man.square)) throw InputError("each man needs a square of its own");
    taken |= bit(man.square);
    const int rank = relative_rank(man.color, man.square);
    if (is_pawn(man.kind) && (rank == 0 || rank == 7)) {
      throw InputError(fmt::format("the pawn on {} stands on its {} rank, where no pawn can be",
                                   square_name(man.square), rank == 0 ? "first" : "last"));
    }
  }
}

std::string board_field(const Position& position) {
  std::array<char, 64> letters{};
  for (const Man& man : position.men()) letters[man.square] = man.color == white ? man.kind : to_lower(man.kind);
  if (position.duck != no_square) letters[position.duck] = '*';
  std::string board;
  for (int rank = 7; rank >= 0; --rank) {
    for (int file = 0; file < 8; ++file) {
      const char letter = letters[square_at(file, rank)];
      if (letter != 0) {
        board += letter;
      } else if (file > 0 && is_digit(board.back())) {
        ++board.back();
      } else {
        board += '1';
      }
    }
    if (rank > 0) board += '/';
  }
  return board;
}

std::string en_passant_field(const Position& position) {
  if (position.passed == no_square) return "-";
  const bool straight = file_of(position.passed) == file_of(position.passer);
  return square_name(position.passed) + (straight ? "" : square_name(position.passer));
}

}  // namespace

Position parse_fen(const Variant& variant, std::string_view text) { return parse_fen(variant, split_fen(text)); }

Position parse_fen(const Variant& variant, const FenFields& fields) {
  Position position;
  read_board(position, fields.board);
  position.to_move = read_side(fields.side);
  check_castling(fields.castling);
  position.clock = read_counter(fields.clock, "move clock", 0);
  position.move_number = read_counter(fields.move_number, "move number", 1);
  check_position(variant, position);
  read_en_passant(variant, position, fields.en_passant);
  return position;
}

void check_position(const Variant& variant, const Position& position) {
  std::array<std::string, 2> kinds;
  for (const Man& man : position.men()) kinds[man.color] += man.kind;
  variant.check_men(kinds[white], kinds[black]);
  check_squares(variant, position);
  if (position.passed != no_square &&
      (position.passer == no_square || !contains(passers_over(variant, position, position.passed), position.passer)))
    throw InputError(fmt::format("no pawn can be taken en passant on {}", square_name(position.passed)));
  if (!variant.has_duck() && in_check(variant, position, ~position.to_move)) {
    throw InputError(fmt::format("illegal position: {} is in check, but {} is to move", name_of(~position.to_move),
                                 name_of(position.to_move)));
  }
}

std::string to_fen(const Position& position) {
  return fmt::format("{} {} - {} {} {}", board_field(position), position.to_move == white ? 'w' : 'b',
                     en_passant_field(position), position.clock, position.move_number);
}

}  // namespace ducktb
