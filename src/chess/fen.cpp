#include "chess/fen.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "chess/fen_fields.h"
#include "chess/moves.h"
#include "chess/notation.h"

namespace ducktb {
namespace {

constexpr int max_counter = 99999;

constexpr std::string_view duck_letters = "*$@";

void place(Position& position, char letter, Square square) {
  if (is_one_of(letter, duck_letters)) {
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
    if (!is_one_of(letter, duck_letters) && !is_upper(to_upper(letter)))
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

bool stands(const Position& position, char kind, Color color, Square square) {
  const int index = position.index_at(square);
  return index >= 0 && position.slots[index].kind == kind && position.slots[index].color == color;
}

// A right whose king or rook is not at home means nothing, and is left out.
Bitboard read_castling_rights(const Position& position, std::string_view field) {
  Bitboard rooks = 0;
  for (const char letter : field) {
    if (letter == '-') continue;
    const char side = to_lower(letter);
    if (!is_one_of(side, "kqabcdefgh"))
      throw InputError(fmt::format("the FEN's castling field is {}, not '-' or some of KQkq", excerpt(field)));
    const Color color = is_upper(letter) ? white : black;
    const int file = side == 'k' ? 7 : side == 'q' ? 0 : side - 'a';
    const Square rook = square_at(file, rank_of(king_home(color)));
    if (!stands(position, 'R', color, rook)) continue;
    if ((file == 0 || file == 7) && stands(position, 'K', color, king_home(color))) {
      rooks |= bit(rook);
    } else if (side <= 'h' && rank_of(lowest(position.kings(color))) == rank_of(rook)) {
      throw InputError(fmt::format("the castling rights {} are those of Chess960; write '-'", excerpt(field)));
    }
  }
  return rooks;
}

std::string castling_field(const Position& position) {
  std::string field;
  for (const auto& [letter, rook] : {std::pair{'K', 7}, {'Q', 0}, {'k', 63}, {'q', 56}})
    if (contains(position.castling, rook)) field += letter;
  return field.empty() ? "-" : field;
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

// Whether the field fits a Berolina pawn that the FEN calls P.
bool means_berolina(const Position& position, Square passed, Square passer) {
  const Color mover = position.to_move;
  const Square behind = passed + (mover == white ? -8 : 8);
  if (passer == no_square && !stands(position, 'P', mover, behind)) return false;
  return std::ranges::any_of(position.men(), [&](const Man& man) {
    return man.kind == 'P' && man.color != mover && (passer == no_square || man.square == passer) &&
           rank_of(man.square) == rank_of(behind) && contains(neighbours(behind), man.square);
  });
}

// One square is the one passed. Of two, in either order, the other is the pawn's.
void read_en_passant(const Variant& variant, Position& position, std::string_view field) {
  if (field.empty() || field == "-") return;
  const auto refuse = [&](std::string_view reason) {
    throw InputError(fmt::format("the FEN's en passant field is {}, {}", excerpt(field), reason));
  };
  const auto can_be_passed = [](Square square) { return rank_of(square) == 2 || rank_of(square) == 5; };
  const std::string text = lower_case(field);
  Square passed = parse_square(text.substr(0, 2)).value_or(no_square);
  Square passer = text.size() > 2 ? parse_square(text.substr(2)).value_or(no_square) : no_square;
  if (passed == no_square || (text.size() > 2 && passer == no_square)) refuse("not a square or '-'");
  if (can_be_passed(passer)) std::swap(passed, passer);
  if (!can_be_passed(passed)) refuse("but a pawn passes a square of rank 3 or 6; give that square, or '-'");
  if (means_berolina(position, passed, passer))
    refuse("which fits a Berolina pawn, but P is an ordinary one; write Y and y for Berolina pawns");

  Bitboard passers = passers_over(variant, position, passed);
  if (passer != no_square) {
    const int index = position.index_at(passer);
    if (index < 0 || position.slots[index].color == position.to_move ||
        !ends_double_step(variant, position.slots[index], passed))
      refuse(
          fmt::format("but no P or Y has just passed {} to {}; write '-'", square_name(passed), square_name(passer)));
    passers &= bit(passer);
  }
  if (passers == 0 || position.duck == passed) return;
  if (more_than_one(passers)) {
    throw InputError(fmt::format("two pawns may have passed {0}; add the pawn's square, as in {0}{1}", text,
                                 square_name(lowest(passers))));
  }
  position.passed = passed;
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

Position parse_game_fen(const Variant& variant, std::string_view text) {
  const FenFields fields = split_fen(text);
  Position position;
  read_board(position, fields.board);
  position.to_move = read_side(fields.side);
  position.castling = read_castling_rights(position, fields.castling);
  position.clock = read_counter(fields.clock, "move clock", 0);
  position.move_number = read_counter(fields.move_number, "move number", 1);
  if (!variant.pieces.has('D') && is_one_of('d', lower_case(fields.board)))
    throw InputError("unknown piece D: the Duck is written '*', not 'd'; define a piece with --piece D=BETZA");
  check_position(variant, position);
  read_en_passant(variant, position, fields.en_passant);
  return position;
}

Position parse_fen(const Variant& variant, std::string_view text) {
  const Position position = parse_game_fen(variant, text);
  if (position.castling != 0 && position.has_both_kings())
    throw InputError(fmt::format("tables hold no castling rights; write '-' for '{}'", castling_field(position)));
  return position;
}

void check_position(const Variant& variant, const Position& position) {
  std::array<std::string, 2> kinds;
  for (const Man& man : position.men()) kinds[man.color] += man.kind;
  // A Duck game ends with the loser to move, and its king gone.
  if (variant.has_duck() && position.kings(position.to_move) == 0 && position.kings(~position.to_move) != 0)
    kinds[position.to_move] += 'K';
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
  return fmt::format("{} {} {} {} {} {}", board_field(position), position.to_move == white ? 'w' : 'b',
                     castling_field(position), en_passant_field(position), position.clock, position.move_number);
}

}  // namespace ducktb
