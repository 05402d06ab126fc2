#include "probe/api/bitboards.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "chess/fen.h"
#include "chess/moves.h"

namespace ducktb {
namespace {

constexpr Bitboard end_ranks = 0xff000000000000ff;
constexpr std::array<std::pair<char, std::uint64_t ducktb_position::*>, 6> standard_boards = {{
    {'K', &ducktb_position::kings},
    {'Q', &ducktb_position::queens},
    {'R', &ducktb_position::rooks},
    {'B', &ducktb_position::bishops},
    {'N', &ducktb_position::knights},
    {'P', &ducktb_position::pawns},
}};

Color color_at(const ducktb_position& boards, Square square) { return contains(boards.black, square) ? black : white; }

// Kind by kind, but in one loop, since a probe would guess the ends of six wrongly.
void place_standard_men(Position& position, const ducktb_position& boards, Bitboard squares) {
  std::array<int, standard_boards.size()> next_slot{};
  for (std::size_t kind = 0; kind < standard_boards.size(); ++kind)
    next_slot[kind] = std::exchange(position.size, position.size + count(boards.*standard_boards[kind].second));
  const Bitboard ones = boards.queens | boards.bishops | boards.pawns;
  const Bitboard twos = boards.rooks | boards.bishops;
  const Bitboard fours = boards.knights | boards.pawns;
  for (const Square square : SquaresOf(squares)) {
    const std::size_t kind = (ones >> square & 1) + 2 * (twos >> square & 1) + 4 * (fours >> square & 1);
    position.slots[next_slot[kind]++] = {standard_boards[kind].first, color_at(boards, square),
                                         static_cast<std::uint8_t>(square)};
  }
}

void place_men(Position& position, const Variant& variant, const ducktb_position& boards) {
  Bitboard unplaced = boards.white | boards.black;
  if ((boards.white & boards.black) != 0) throw InputError("a square is in both colours' bitboards");
  if (count(unplaced) > Position::max_men) throw InputError("too many men");
  const auto take = [&](char kind, Bitboard squares) {
    if ((squares & ~unplaced) != 0) throw InputError("a man has no colour, or two kinds");
    if (is_pawn(kind) && (squares & end_ranks) != 0) throw InputError("a pawn stands on the first or last rank");
    unplaced ^= squares;
  };
  for (const auto& [kind, board] : standard_boards) take(kind, boards.*board);
  place_standard_men(position, boards, (boards.white | boards.black) ^ unplaced);
  for (const ducktb_fairy& fairy : boards.fairies) {
    if (fairy.squares == 0) continue;
    if (!variant.pieces.has(fairy.kind)) throw InputError("a fairy kind is neither built in nor defined by a table");
    take(fairy.kind, fairy.squares);
    for (const Square square : SquaresOf(fairy.squares)) position.add(fairy.kind, color_at(boards, square), square);
  }
  if (unplaced != 0) throw InputError("a man has no kind");
}

void place_duck(Position& position, const Variant& variant, const ducktb_position& boards) {
  if (!variant.has_duck()) throw InputError("orthodox rules have no Duck");
  if (more_than_one(boards.duck)) throw InputError("there are two Ducks");
  if ((boards.duck & (boards.white | boards.black)) != 0) throw InputError("the Duck stands on a man");
  position.duck = lowest(boards.duck);
}

// Engines give the square after every double step, so one where no pawn can take is dropped.
void grant_en_passant(Position& position, const Variant& variant, Bitboard squares) {
  const Bitboard passed = squares & ~position.occupied();
  const Bitboard named_passer = squares ^ passed;
  if (count(passed) != 1 || more_than_one(named_passer) || relative_rank(position.to_move, lowest(passed)) != 5)
    throw InputError("the en passant square is not an empty square that a pawn may just have passed");
  const Square passer =
      named_passer != 0 ? lowest(named_passer) : lowest(passed) + (position.to_move == white ? -8 : 8);
  if (!contains(position.occupied(~position.to_move), passer))
    throw InputError("no pawn has passed the en passant square");
  if (!can_take_en_passant(variant, position, lowest(passed), passer)) return;
  position.passed = lowest(passed);
  position.passer = passer;
  check_position(variant, position);
}

std::uint64_t& board_of(ducktb_position& boards, char kind) {
  for (const auto& [standard_kind, board] : standard_boards)
    if (standard_kind == kind) return boards.*board;
  for (ducktb_fairy& fairy : boards.fairies) {
    if (fairy.kind == 0) fairy.kind = kind;
    if (fairy.kind == kind) return fairy.squares;
  }
  throw InputError("too many kinds of fairy men");
}

}  // namespace

Position from_bitboards(const Variant& variant, const ducktb_position& boards) {
  Position position;
  position.to_move = boards.black_to_move != 0 ? black : white;
  position.clock = std::clamp(boards.clock, 0, 1 << 20);
  place_men(position, variant, boards);
  if (boards.duck != 0) place_duck(position, variant, boards);
  if (boards.en_passant != 0) grant_en_passant(position, variant, boards.en_passant);
  return position;
}

ducktb_position to_bitboards(const Position& position) {
  ducktb_position boards{};
  boards.white = position.occupied(white);
  boards.black = position.occupied(black);
  for (const Man& man : position.men()) board_of(boards, man.kind) |= bit(man.square);
  if (position.duck != no_square) boards.duck = bit(position.duck);
  if (position.passed != no_square) {
    const bool straight = file_of(position.passed) == file_of(position.passer);
    boards.en_passant = bit(position.passed) | (straight ? 0 : bit(position.passer));
  }
  boards.black_to_move = position.to_move;
  boards.clock = position.clock;
  return boards;
}

}  // namespace ducktb
