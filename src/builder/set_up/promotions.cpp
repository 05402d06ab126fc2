#include "builder/set_up/promotions.h"

#include <algorithm>

namespace ducktb {
namespace {

// The squares to which only an own man or the Duck can keep it from moving.
Bitboard sure_steps(const PieceType& piece, Color color, Square from) {
  Bitboard targets = 0;
  for (const Step& step : piece.steps_from(color, from))
    if (step.path == 0 && step.mode == Mode::move_or_capture) targets |= bit(step.to);
  return targets;
}

// Looks for a placement in which a side has no move. It may find one that is none, but misses none.
struct WallSearch {
  const Variant& variant;
  Color color;
  int free_blockers;  // the Duck, and the pawns, which may have no move of their own

  // `men` stand already, and could step to `exits`. Any of `pieces` may join them.
  bool can_close(Bitboard men, Bitboard exits, const std::string& pieces) const {
    const Bitboard open = exits & ~men;
    if (count(open) <= free_blockers) return true;
    if (count(open) > free_blockers + std::ssize(pieces)) return false;
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
      const std::string rest = std::string(pieces).erase(piece, 1);
      for (const Square square : SquaresOf(open))
        if (can_close(men | bit(square), open | sure_steps(variant.pieces[pieces[piece]], color, square), rest))
          return true;
    }
    return false;
  }
};

// After one of its pawns has become `kind`, and for as long as that piece lives.
bool may_be_stalemated(const Variant& variant, const Material& material, Color color, char kind) {
  std::string pieces = material.side(color).substr(1);
  // The Duck takes the promoted pawn's place in the count.
  const WallSearch search{variant, color, static_cast<int>(std::erase_if(pieces, is_pawn))};
  for (Square square = 0; square < 64; ++square) {
    const Bitboard exits = sure_steps(variant.pieces[kind], color, square);
    for (const Square king : SquaresOf(~bit(square)))
      if (search.can_close(bit(square) | bit(king), exits | neighbours(king), pieces)) return true;
  }
  return false;
}

}  // namespace

// With no check, a queen leaves the opponent the same moves as a rook or bishop does, and can copy either. So they are
// better only if their side can run out of moves, which wins.
std::string promotions_that_count(const Variant& variant, const Material& material, Color color, char pawn) {
  std::string kinds(variant.promotions(pawn, material.kings(color)));
  if (variant.has_duck() && kinds.find('Q') != std::string::npos)
    std::erase_if(kinds, [&](char kind) {
      return (kind == 'R' || kind == 'B') && !may_be_stalemated(variant, material, color, kind);
    });
  return kinds;
}

}  // namespace ducktb
