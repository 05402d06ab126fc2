#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "table/layout.h"

namespace ducktb {

// The squares of a tile's outer kings and pieces, and the number that each placement of them has. Like pieces stand in
// rising order of square, and of a placement's images only the least is listed.
class OuterPlacements {
 public:
  using Squares = std::array<std::uint8_t, max_table_men>;

  // `men` begins with so many kings, White's first. Unless it `folds_like_pieces`, they are told apart and the kings
  // alone choose the image, as in the layout's own index.
  OuterPlacements(const Layout& layout, std::span<const Axis> men, int kings, bool folds_like_pieces);

  // They are listed at first use, since planning a large table needs the estimate alone.
  std::uint64_t estimated_size() const { return estimated_size_; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(list().size()); }
  Squares operator[](std::uint32_t number) const;

  struct Image {
    std::uint32_t number;
    Symmetry symmetry;
  };
  // Empty if the layout has no such pair of kings.
  std::optional<Image> find(const Squares& squares) const;
  // The first and the end of those whose kings are an image of these.
  std::pair<std::uint32_t, std::uint32_t> with_kings(Square white_king, Square black_king) const;

 private:
  using Digits = std::uint32_t;  // six bits for each man, the first highest

  Digits digits_of(const Squares& squares, Symmetry symmetry, int men) const;
  Symmetry least_image(const Squares& squares, int men) const;
  bool has_kings(const Squares& squares) const {
    return kings_ < 2 || layout_.pair_of(squares[0], squares[1]).pair >= 0;
  }
  void extend(Squares& squares, int man) const;
  const std::vector<Digits>& list() const;

  const Layout& layout_;
  std::span<const Symmetry> folds_;
  int men_;
  int kings_;
  int choosing_men_;
  std::array<bool, max_table_men> follows_like_{};
  std::uint64_t estimated_size_ = 1;
  mutable std::once_flag listed_;
  mutable std::vector<Digits> list_;
};

}  // namespace ducktb
