#include "table/folded_slice.h"

#include <algorithm>

namespace ducktb {
namespace {

// By the number of men, then of squares.
constexpr auto ways_to_place = [] {
  std::array<std::array<std::uint32_t, 65>, max_table_men - 1> ways{};
  ways[0].fill(1);
  for (std::size_t men = 1; men < ways.size(); ++men)
    for (std::size_t squares = 1; squares <= 64; ++squares)
      ways[men][squares] = ways[men][squares - 1] + ways[men - 1][squares - 1];
  return ways;
}();

}  // namespace

FoldedSlice::FoldedSlice(const Layout& layout) : pieces_(layout.pieces()) {
  const std::span<const Axis> pieces = layout.axes().last(layout.pieces());
  for (int piece = 0; piece < layout.pieces(); ++piece) {
    if (piece == 0 || pieces[piece] != pieces[piece - 1]) digits_.push_back({piece});
    ++digits_.back().pieces;
  }
  for (const bool like : {false, true}) {
    for (std::size_t place = digits_.size(); place-- > 0;) {
      Digit& digit = digits_[place];
      if ((digit.pieces > 1) != like) continue;
      digit.stride = size_ >= 4096 ? size_ + 32 : size_;
      size_ = digit.stride * ways_to_place[digit.pieces][64];
    }
  }
}

Index FoldedSlice::stride_of_unlike(int piece) const {
  return std::ranges::find(digits_, piece, &Digit::first_piece)->stride;
}

// A set's digit is its place among all sets of its size, in the order of their bitboards.
std::optional<Index> FoldedSlice::offset(Squares squares, std::span<const Digit> digits) {
  Index offset = 0;
  for (const Digit& digit : digits) {
    Bitboard set = 0;
    for (const Square square : squares.subspan(digit.first_piece, digit.pieces)) set |= bit(square);
    int men = 0;
    for (const Square square : SquaresOf(set)) offset += digit.stride * ways_to_place[++men][square];
    if (men != digit.pieces) return std::nullopt;
  }
  return offset;
}

Bitboard FoldedSlice::offsets_of_last(Squares squares, std::array<Index, 64>& offsets) const {
  const Digit& digit = digits_.back();
  Bitboard others = 0;
  for (const Square square : squares.subspan(digit.first_piece, digit.pieces - 1)) others |= bit(square);
  if (count(others) != digit.pieces - 1) return 0;
  Index of_others = 0;
  int men = 1;
  for (const Square square : SquaresOf(others)) of_others += ways_to_place[++men][square];
  men = 1;  // now the last piece's place among them
  for (Square square = 0; square < 64; ++square, ++men) {
    for (const Square next = lowest(others >> square << square); square < next; ++square)
      offsets[square] = digit.stride * (of_others + ways_to_place[men][square]);
    if (square == 64) break;
    offsets[square] = 0;
    of_others = of_others + ways_to_place[men][square] - ways_to_place[men + 1][square];
  }
  return ~others;
}

void FoldedSlice::for_each_rising_run(const std::function<void(Index, Index, std::size_t)>& visit) const {
  std::array<std::uint8_t, max_table_men> squares{};
  const std::function<void(int, Index)> place = [&](int piece, Index index) {
    const bool follows_like = std::ranges::find(digits_, piece, &Digit::first_piece) == digits_.end();
    const bool is_last = piece + 1 == pieces_;
    const std::size_t run = is_last && !follows_like ? 64 : 1;
    for (std::size_t square = follows_like ? squares[piece - 1] + 1 : 0; square < 64; square += run) {
      squares[piece] = static_cast<std::uint8_t>(square);
      if (is_last)
        visit(index << 6 | square, offset(squares).value_or(0), run);
      else
        place(piece + 1, index << 6 | square);
    }
  };
  place(0, 0);
}

}  // namespace ducktb
