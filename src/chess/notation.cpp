#include "chess/notation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "chess/fen.h"
#include "chess/game.h"

namespace ducktb {
namespace {

std::string piece_leg(const Move& move) { return square_name(move.from) + square_name(move.to); }

std::string duck_leg(const Turn& turn) {
  return turn.duck == no_square ? "" : ',' + square_name(turn.move.to) + square_name(turn.duck);
}

std::string promotion_letter(const Move& move) {
  return move.promotion == 0 ? "" : std::string(1, to_lower(move.promotion));
}

char kind_on(const Position& position, Square square) { return position.slots[position.index_at(square)].kind; }

// As little of the origin as tells this move from those of like men.
std::string san_origin(const Variant& variant, const Position& position, const Move& move) {
  bool rival = false;
  bool same_file = false;
  bool same_rank = false;
  for (const Move& other : legal_moves(variant, position)) {
    if (other.to != move.to || other.from == move.from || kind_on(position, other.from) != kind_on(position, move.from))
      continue;
    rival = true;
    same_file |= file_of(other.from) == file_of(move.from);
    same_rank |= rank_of(other.from) == rank_of(move.from);
  }
  if (!rival) return "";
  const std::string origin = square_name(move.from);
  if (!same_file) return origin.substr(0, 1);
  return same_rank ? origin : origin.substr(1);
}

std::string san_piece_leg(const Variant& variant, const Position& position, const Move& move) {
  if (move.castling) return move.to > move.from ? "O-O" : "O-O-O";
  const char kind = kind_on(position, move.from);
  std::string san;
  if (kind != 'P') {
    san = kind + san_origin(variant, position, move);
  } else if (move.capture) {
    san = square_name(move.from).substr(0, 1);
  }
  if (move.capture) san += 'x';
  san += square_name(move.to);
  if (move.promotion != 0) san += {'=', move.promotion};
  return san;
}

}  // namespace

std::string square_name(Square square) {
  return {static_cast<char>('a' + file_of(square)), static_cast<char>('1' + rank_of(square))};
}

std::string to_uci(const Turn& turn) { return piece_leg(turn.move) + promotion_letter(turn.move) + duck_leg(turn); }

std::string to_xboard(const Turn& turn) { return piece_leg(turn.move) + duck_leg(turn) + promotion_letter(turn.move); }

std::string to_san(const Variant& variant, const Position& position, const Turn& turn) {
  std::string san = san_piece_leg(variant, position, turn.move);
  if (variant.has_duck()) return turn.duck == no_square ? san : san + ',' + square_name(turn.duck);
  const Position next = play(variant, position, turn.move);
  if (in_check(variant, next, next.to_move)) san += legal_moves(variant, next).empty() ? '#' : '+';
  return san;
}

std::string_view game_result(const Variant& variant, const Position& position) {
  const std::optional<GameResult> result = result_on_board(variant, position);
  return result ? result->score : "*";
}

std::string_view pgn_variant(const Variant& variant, const Position& start) {
  const auto has_only = [&](std::string_view kinds) {
    return std::ranges::all_of(start.men(), [&](const Man& man) { return is_one_of(man.kind, kinds); });
  };
  if (variant.has_duck()) return "Duck";
  if (has_only("KQRBNP") && count(start.kings(white) | start.kings(black)) == 2) return "Standard";
  return has_only("KQRBNPGWLCH") ? "Spartan" : "Fairy";
}

std::string pgn_san(const Variant& variant, const Position& start, const Position& position, const Turn& turn) {
  if (pgn_variant(variant, start) == "Spartan") return san_piece_leg(variant, position, turn.move);
  return to_san(variant, position, turn);
}

std::string move_number_label(const Position& position) {
  return fmt::format("{}{}", position.move_number, position.to_move == white ? "." : "...");
}

void append_wrapped(std::string& text, std::string_view word) {
  constexpr std::size_t width = 79;
  const std::size_t column = text.size() - (text.rfind('\n') + 1);
  if (column > 0) text += column + 1 + word.size() > width && !is_one_of(word[0], "[%") ? '\n' : ' ';
  text += word;
}

std::string to_pgn(const Variant& variant, const Position& start, std::span<const Turn> turns) {
  std::string moves;
  Position position = start;
  for (const Turn& turn : turns) {
    const std::string number = position.to_move == white || moves.empty() ? move_number_label(position) + ' ' : "";
    append_wrapped(moves, number + pgn_san(variant, start, position, turn));
    position = play(variant, position, turn);
  }
  const std::string_view result = game_result(variant, position);
  append_wrapped(moves, result);
  return fmt::format(
      "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"?\"]\n[Black \"?\"]\n"
      "[Result \"{}\"]\n[Variant \"{}\"]\n[SetUp \"1\"]\n[FEN \"{}\"]\n\n{}\n",
      result, pgn_variant(variant, start), to_fen(start), moves);
}

}  // namespace ducktb
