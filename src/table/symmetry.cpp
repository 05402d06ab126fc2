#include "table/symmetry.h"

#include <algorithm>
#include <tuple>

namespace ducktb {
namespace {

using StepImage = std::tuple<Square, Square, Bitboard, Mode>;

std::vector<StepImage> images_of_steps(const PieceType& piece, Symmetry symmetry) {
  std::vector<StepImage> images;
  for (Square from = 0; from < 64; ++from) {
    for (const Step& step : piece.steps_from(white, from)) {
      Bitboard path = 0;
      for (const Square square : SquaresOf(step.path)) path |= bit(symmetry(square));
      images.emplace_back(symmetry(from), symmetry(step.to), path, step.mode);
    }
  }
  std::ranges::sort(images);
  images.erase(std::unique(images.begin(), images.end()), images.end());
  return images;
}

}  // namespace

// Black's moves are White's turned by half, and that turn commutes with every symmetry: one colour tells.
bool preserves(Symmetry symmetry, const PieceType& piece) {
  if (symmetry.is_identity() || std::string_view("KQRBN").find(piece.letter()) != std::string_view::npos) return true;
  return images_of_steps(piece, symmetry) == images_of_steps(piece, Symmetry());
}

}  // namespace ducktb
