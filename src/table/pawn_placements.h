#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <vector>

#include "table/symmetry.h"

namespace ducktb {

constexpr int max_pawns = 5;
using PawnSquares = std::array<std::uint8_t, max_pawns>;  // unused places are 0

// The stored placements of a table's pawns, in rising order. Like pawns stand in rising order of square, and of
// a placement and its mirror image only the lesser is stored. A table without pawns has one, empty, placement.
class PawnPlacements {
 public:
  // `runs` gives the number of pawns of each kind and colour, in the order of the axes.
  PawnPlacements(const std::vector<int>& runs, bool mirrored);

  std::uint64_t size() const { return size_; }
  const PawnSquares& operator[](std::uint64_t placement) const { return list()[placement]; }
  // 2 if it also stands for its mirror image, else 1.
  int weight(std::uint64_t placement) const;
  // The placements on the whole board: the sum of the weights.
  std::uint64_t total_weight() const { return total_weight_; }

  struct Image {
    std::uint64_t placement;
    Symmetry symmetry;
  };
  // Like pawns may come in any order. No two share a square, and none is on the first or last rank.
  Image find(const PawnSquares& squares) const;

 private:
  // Listed at first use, since planning a large table needs the count alone.
  const std::vector<PawnSquares>& list() const;
  void extend(PawnSquares& squares, int pawn, Bitboard taken) const;
  PawnSquares sorted(PawnSquares squares, Symmetry symmetry) const;

  std::vector<bool> follows_like_;
  bool mirrored_;
  std::uint64_t size_ = 1;
  std::uint64_t total_weight_ = 1;
  mutable std::once_flag listed_;
  mutable std::vector<PawnSquares> list_;
};

}  // namespace ducktb
