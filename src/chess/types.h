#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ducktb {

using Bitboard = std::uint64_t;

// a1 is 0, b1 is 1, h8 is 63.
using Square = int;
constexpr Square no_square = 64;
constexpr Bitboard all_squares = ~Bitboard{0};

enum Color : std::uint8_t { white, black };
constexpr Color operator~(Color color) { return color == white ? black : white; }

constexpr std::string_view name_of(Color color) { return color == white ? "White" : "Black"; }

enum class Rules : std::uint8_t { duck, orthodox };

constexpr int fifty_move_plies = 100;

constexpr int file_of(Square square) { return square & 7; }
constexpr int rank_of(Square square) { return square >> 3; }
constexpr Square square_at(int file, int rank) { return rank * 8 + file; }
constexpr bool on_board(int file, int rank) { return file >= 0 && file < 8 && rank >= 0 && rank < 8; }
constexpr int relative_rank(Color color, Square square) { return rank_of(square) ^ (color == white ? 0 : 7); }
constexpr bool is_light(Square square) { return ((file_of(square) + rank_of(square)) & 1) != 0; }

// Empty unless the whole text is a square, such as "e4".
constexpr std::optional<Square> parse_square(std::string_view text) {
  if (text.size() != 2 || !on_board(text[0] - 'a', text[1] - '1')) return std::nullopt;
  return square_at(text[0] - 'a', text[1] - '1');
}

constexpr Bitboard bit(Square square) { return Bitboard{1} << square; }
constexpr bool contains(Bitboard set, Square square) { return (set >> square & 1) != 0; }
constexpr bool more_than_one(Bitboard set) { return (set & (set - 1)) != 0; }
constexpr Square lowest(Bitboard set) { return std::countr_zero(set); }
constexpr int count(Bitboard set) { return std::popcount(set); }

// The squares a king's step away.
constexpr Bitboard neighbours(Square square) {
  const Bitboard own = bit(square);
  const Bitboard rank = own | (own << 1 & 0xfefefefefefefefe) | (own >> 1 & 0x7f7f7f7f7f7f7f7f);
  return (rank | rank << 8 | rank >> 8) ^ own;
}

// Lets a range-for walk a bitboard: `for (Square square : SquaresOf(set))`.
class SquaresOf {
 public:
  constexpr explicit SquaresOf(Bitboard set) : rest_(set) {}
  constexpr SquaresOf begin() const { return *this; }
  static constexpr SquaresOf end() { return SquaresOf(0); }
  constexpr Square operator*() const { return lowest(rest_); }
  constexpr void operator++() { rest_ &= rest_ - 1; }
  constexpr bool operator==(const SquaresOf&) const = default;

 private:
  Bitboard rest_;
};

}  // namespace ducktb
