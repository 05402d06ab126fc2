#pragma once

#include <array>
#include <span>

#include "chess/types.h"

namespace ducktb {

struct Man {
  char kind = 0;
  Color color = white;
  std::uint8_t square = 0;
  bool operator==(const Man&) const = default;
};

// The men keep their order through moves and captures, so a table's axes can follow them.
struct Position {
  static constexpr int max_men = 32;

  std::array<Man, max_men> slots{};
  int size = 0;
  Color to_move = white;
  Square duck = no_square;
  // Set only while a pawn stands ready to take en passant: the square passed, and where the passer now is.
  Square passed = no_square;
  Square passer = no_square;
  Bitboard castling = 0;  // the rooks that may still castle; no table holds a position with any
  int clock = 0;          // plies since a capture or pawn move
  int move_number = 1;

  std::span<Man> men() { return {slots.data(), static_cast<std::size_t>(size)}; }
  std::span<const Man> men() const { return {slots.data(), static_cast<std::size_t>(size)}; }

  void add(char kind, Color color, Square square) { slots[size++] = {kind, color, static_cast<std::uint8_t>(square)}; }
  void remove(int index) {
    for (--size; index < size; ++index) slots[index] = slots[index + 1];
  }

  // The index of the man on a square, or -1.
  int index_at(Square square) const {
    for (int index = 0; index < size; ++index)
      if (slots[index].square == square) return index;
    return -1;
  }

  // These three leave the Duck out.
  Bitboard occupied() const {
    Bitboard set = 0;
    for (const Man& man : men()) set |= bit(man.square);
    return set;
  }
  Bitboard occupied(Color color) const {
    Bitboard set = 0;
    for (const Man& man : men()) set |= man.color == color ? bit(man.square) : 0;
    return set;
  }
  Bitboard kings(Color color) const {
    Bitboard set = 0;
    for (const Man& man : men()) set |= man.color == color && man.kind == 'K' ? bit(man.square) : 0;
    return set;
  }
  bool has_both_kings() const { return kings(white) != 0 && kings(black) != 0; }
};

}  // namespace ducktb
