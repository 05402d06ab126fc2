#pragma once

#include <array>
#include <optional>
#include <vector>

#include "analysis/find/query.h"
#include "table/layout.h"

namespace ducktb {

// The mirror images of a table's placements, and which of them have the men where a query wants them.
// Placements come with their men in the order of the table's axes, and in the file's colours.
class Images {
 public:
  Images(const Layout& layout, const Query& query);

  // Whether the query's White is the file's Black.
  bool swapped() const { return swapped_; }
  // The squares for the last man with which the image under the layout's symmetry of this number fits.
  Bitboard fitting_squares(const Position& men, std::size_t symmetry) const;

  struct Fit {
    Symmetry shown;  // takes the placement to the first image that fits, as the query sees the board
    int placements;  // how many different ones fit
  };
  // Empty if none fits, or if another index of the table stands for the same position.
  std::optional<Fit> fit(const Position& men) const;
  Position show(Position position, Symmetry shown) const;

 private:
  struct Demand {
    Bitboard axes = 0;
    std::array<Bitboard, Symmetry::total> squares{};  // before each symmetry
  };

  Symmetry as_shown(Symmetry symmetry) const { return swapped_ ? symmetry.then(Symmetry::half_turn()) : symmetry; }
  std::uint64_t sorted_image(const Position& men, Symmetry symmetry) const;

  const Layout& layout_;
  bool swapped_;
  std::vector<Demand> demands_;
  std::vector<std::pair<int, int>> like_axes_;
};

}  // namespace ducktb
