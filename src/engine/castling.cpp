#include "engine/castling.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "chess/notation.h"

namespace ducktb {
namespace {

struct Castling {
  char letter;
  Color color;
  Square king;
  Square rook;

  int direction() const { return rook > king ? 1 : -1; }
  bool is_written(std::string_view leg) const {
    return leg == square_name(king) + square_name(king + 2 * direction()) || leg == (rook > king ? "O-O" : "O-O-O");
  }
};

constexpr std::array<Castling, 4> castlings{
    {{'K', white, 4, 7}, {'Q', white, 4, 0}, {'k', black, 60, 63}, {'q', black, 60, 56}}};

bool stands(const Position& position, char kind, Color color, Square square) {
  const int index = position.index_at(square);
  return index >= 0 && position.slots[index].kind == kind && position.slots[index].color == color;
}

Position castled(const Variant& variant, const Position& position, const Castling& castling, std::string_view text) {
  for (Square square = castling.king + castling.direction(); square != castling.rook; square += castling.direction())
    if (square == position.duck || contains(position.occupied(), square))
      throw IllegalTurn(text, "the way is not free");
  Position next = position;
  for (int steps = 0; steps <= 2; ++steps) {
    next.slots[position.index_at(castling.king)].square = castling.king + steps * castling.direction();
    if (!variant.has_duck() && in_check(variant, next, castling.color))
      throw IllegalTurn(text, "the king may not castle out of, through or into check");
  }
  Move rook_move{};
  rook_move.from = castling.rook;
  rook_move.to = castling.king + castling.direction();
  return play(variant, next, rook_move);
}

}  // namespace

Bitboard parse_castling(const Position& position, std::string_view field) {
  if (field.find_first_not_of("KQkq-") != std::string_view::npos)
    throw InputError(fmt::format("the FEN's castling field is {}, not '-' or some of KQkq", excerpt(field)));
  Bitboard rooks = 0;
  for (const Castling& castling : castlings)
    if (is_one_of(castling.letter, field)) rooks |= bit(castling.rook);
  return castling_left(position, rooks);
}

Bitboard castling_left(const Position& position, Bitboard rooks) {
  for (const Castling& castling : castlings) {
    if (!stands(position, 'K', castling.color, castling.king) || !stands(position, 'R', castling.color, castling.rook))
      rooks &= ~bit(castling.rook);
  }
  return rooks;
}

std::optional<Position> play_castling(const Variant& variant, const Position& position, Bitboard rooks,
                                      std::string_view text) {
  const std::string_view leg = text.substr(0, text.find_first_of(",@"));
  const auto* castling = std::ranges::find_if(castlings, [&](const Castling& each) {
    return each.color == position.to_move && contains(rooks, each.rook) && each.is_written(leg);
  });
  if (castling == castlings.end() || game_end(variant, position) != GameEnd::none) return std::nullopt;
  Position next = castled(variant, position, *castling, text);
  if (!variant.has_duck()) {
    if (leg != text) throw IllegalTurn(text, "orthodox rules have no Duck");
    return next;
  }
  const std::optional<Square> duck = leg == text ? std::nullopt : parse_square(text.substr(text.size() - 2));
  if (!duck || duck == position.duck || contains(next.occupied(), *duck))
    throw IllegalTurn(text, "the Duck must move to another empty square");
  next.duck = *duck;
  return next;
}

}  // namespace ducktb
