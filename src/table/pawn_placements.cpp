#include "table/pawn_placements.h"

#include <algorithm>

namespace ducktb {
namespace {

constexpr Square first_pawn_square = 8;
constexpr int pawn_squares = 48;

std::uint64_t choose(int squares, int men) {
  std::uint64_t ways = 1;
  for (int taken = 0; taken < men; ++taken) ways = ways * (squares - taken) / (taken + 1);
  return ways;
}

// Orders placements as their arrays do, with one comparison.
std::uint64_t sort_key(const PawnSquares& squares) {
  std::uint64_t key = 0;
  for (const std::uint8_t square : squares) key = key << 8 | square;
  return key;
}

}  // namespace

PawnPlacements::PawnPlacements(const std::vector<int>& runs, bool mirrored) : mirrored_(mirrored && !runs.empty()) {
  std::uint64_t own_mirror_images = 1;  // in those, like pawns stand in mirrored couples
  int placed = 0;
  for (const int run : runs) {
    total_weight_ *= choose(pawn_squares - placed, run);
    own_mirror_images *= run % 2 == 0 ? choose((pawn_squares - placed) / 2, run / 2) : 0;
    placed += run;
    for (int pawn = 0; pawn < run; ++pawn) follows_like_.push_back(pawn > 0);
  }
  size_ = mirrored_ ? (total_weight_ + own_mirror_images) / 2 : total_weight_;
}

PawnSquares PawnPlacements::sorted(PawnSquares squares, Symmetry symmetry) const {
  for (std::size_t pawn = 0; pawn < follows_like_.size(); ++pawn) {
    squares[pawn] = static_cast<std::uint8_t>(symmetry(squares[pawn]));
    for (std::size_t at = pawn; follows_like_[at] && squares[at] < squares[at - 1]; --at)
      std::swap(squares[at], squares[at - 1]);
  }
  return squares;
}

void PawnPlacements::extend(PawnSquares& squares, int pawn, Bitboard taken) const {
  if (pawn >= max_pawns || pawn == static_cast<int>(follows_like_.size())) {
    if (!mirrored_ || squares <= sorted(squares, Symmetry::mirror())) list_.push_back(squares);
    return;
  }
  const Square first = pawn > 0 && follows_like_[pawn] ? squares[pawn - 1] + 1 : first_pawn_square;
  for (Square square = first; square < first_pawn_square + pawn_squares; ++square) {
    if (contains(taken, square)) continue;
    squares[pawn] = static_cast<std::uint8_t>(square);
    extend(squares, pawn + 1, taken | bit(square));
  }
}

const std::vector<PawnSquares>& PawnPlacements::list() const {
  std::call_once(listed_, [this] {
    list_.clear();
    list_.reserve(size_);
    PawnSquares squares{};
    extend(squares, 0, 0);
  });
  return list_;
}

int PawnPlacements::weight(std::uint64_t placement) const {
  return mirrored_ && list()[placement] != sorted(list()[placement], Symmetry::mirror()) ? 2 : 1;
}

PawnPlacements::Image PawnPlacements::find(const PawnSquares& squares) const {
  if (follows_like_.empty()) return {0, Symmetry()};
  const PawnSquares plain = sorted(squares, Symmetry());
  const PawnSquares mirrored = sorted(squares, Symmetry::mirror());
  const bool use_mirror = mirrored_ && sort_key(mirrored) < sort_key(plain);
  const std::uint64_t wanted = sort_key(use_mirror ? mirrored : plain);
  // A binary search whose branches a probe need not guess.
  const auto& all = list();
  std::uint64_t found = 0;
  for (std::uint64_t left = all.size(); left > 1; left -= left / 2)
    found += sort_key(all[found + left / 2]) <= wanted ? left / 2 : 0;
  return {found, use_mirror ? Symmetry::mirror() : Symmetry()};
}

}  // namespace ducktb
