#pragma once

#include <array>
#include <vector>

#include "chess/piece.h"
#include "table/score.h"

namespace ducktb {

// One of the board's eight symmetries: mirror the files, then mirror the ranks, then swap files with ranks.
class Symmetry {
 public:
  static constexpr int total = 8;

  constexpr Symmetry() = default;
  constexpr explicit Symmetry(int id) : id_(static_cast<std::uint8_t>(id)) {}
  static constexpr Symmetry mirror() { return Symmetry(1); }
  // Goes with a swap of colours, and is right even for pieces that tell left from right.
  static constexpr Symmetry half_turn() { return Symmetry(3); }

  constexpr int id() const { return id_; }
  constexpr bool is_identity() const { return id_ == 0; }
  constexpr bool mirrors_files() const { return (id_ & 1) != 0; }
  constexpr bool mirrors_ranks() const { return (id_ & 2) != 0; }
  constexpr bool transposes() const { return (id_ & 4) != 0; }

  constexpr Square operator()(Square square) const { return images[id_][square]; }
  // The image of each square, and no_square for no_square.
  constexpr const std::uint8_t* table() const { return images[id_].data(); }
  constexpr Entry operator()(Entry entry) const { return {entry.score, entry.second, images[id_][entry.square]}; }

  constexpr Symmetry inverse() const { return transposes() ? Symmetry(4 | swap_mirrors(id_)) : *this; }
  // This symmetry followed by `next`.
  constexpr Symmetry then(Symmetry next) const {
    return Symmetry(id_ ^ (transposes() ? (next.id_ & 4) | swap_mirrors(next.id_) : next.id_));
  }
  constexpr bool operator==(const Symmetry&) const = default;

 private:
  static constexpr int swap_mirrors(int id) { return (id & 1) << 1 | (id & 2) >> 1; }

  static constexpr auto images = [] {
    std::array<std::array<std::uint8_t, 65>, total> all{};
    for (int id = 0; id < total; ++id) {
      for (Square square = 0; square < 64; ++square) {
        const Square mirrored = square ^ ((id & 1) != 0 ? 7 : 0) ^ ((id & 2) != 0 ? 56 : 0);
        all[id][square] = (id & 4) != 0 ? square_at(rank_of(mirrored), file_of(mirrored)) : mirrored;
      }
      all[id][no_square] = no_square;
    }
    return all;
  }();

  std::uint8_t id_ = 0;
};

// Whether the piece moves in the image of a position as it does in the position.
bool preserves(Symmetry symmetry, const PieceType& piece);

}  // namespace ducktb
