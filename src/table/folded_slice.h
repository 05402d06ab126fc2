#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "table/layout.h"

namespace ducktb {

// How often a layout holds each position because of them. A side's two kings do not count.
inline std::uint64_t orders_of_like_pieces(const Layout& layout) {
  return layout.repeats() / layout.material().kings(white) / layout.material().kings(black);
}

// An index for the pieces of one king pair that holds like pieces once. Each set of them is one digit, and the unlike
// pieces follow, in the order of their axes.
class FoldedSlice {
 public:
  using Squares = std::span<const std::uint8_t>;  // of the pieces

  explicit FoldedSlice(const Layout& layout);

  // With some padding, so that long strides do not crowd into one set of the cache.
  Index size() const { return size_; }
  // Empty if two like pieces share a square.
  std::optional<Index> offset(Squares squares) const { return offset(squares, digits_); }
  Index stride_of_unlike(int piece) const;

  // The last digit, and the rest, on their own.
  int last_like_pieces() const { return digits_.back().pieces; }
  // With the last piece on each square in turn. Returns the squares that he can have; the others get 0.
  Bitboard offsets_of_last(Squares squares, std::array<Index, 64>& offsets) const;
  std::optional<Index> offset_before_last(Squares squares) const {
    return offset(squares, std::span(digits_).first(digits_.size() - 1));
  }

  // Calls visit(index, offset, entries) for the runs of the layout's own index, counted from the pair's first, in which
  // like pieces rise. They come in that order, and none is longer than a row.
  void for_each_rising_run(const std::function<void(Index, Index, std::size_t)>& visit) const;

 private:
  struct Digit {
    int first_piece = 0;
    int pieces = 0;
    Index stride = 0;
  };
  static std::optional<Index> offset(Squares squares, std::span<const Digit> digits);

  std::vector<Digit> digits_;  // in the order of the axes
  int pieces_;
  Index size_ = 1;
};

}  // namespace ducktb
