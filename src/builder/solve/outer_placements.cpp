#include "builder/solve/outer_placements.h"

#include <algorithm>

namespace ducktb {

OuterPlacements::OuterPlacements(const Layout& layout, std::span<const Axis> men, int kings, bool folds_like_pieces)
    : layout_(layout),
      folds_(layout.symmetries().first(layout.pawns() > 0 || men.empty() ? 1 : layout.symmetries().size())),
      men_(static_cast<int>(men.size())),
      kings_(kings),
      choosing_men_(folds_like_pieces ? men_ : kings) {
  static_assert(6 * (max_table_men - 2) <= std::numeric_limits<Digits>::digits);
  estimated_size_ = kings == 2 ? layout.pairs().size() : kings == 1 ? 64 : 1;
  for (int man = kings, like = 0; man < men_; ++man) {
    follows_like_[man] = folds_like_pieces && man > kings && men[man] == men[man - 1];
    like = follows_like_[man] ? like + 1 : 0;
    estimated_size_ = estimated_size_ * (64 - like) / (like + 1);
  }
  // Some placements are their own images.
  if (kings < 2 && folds_.size() > 1) estimated_size_ = estimated_size_ / folds_.size() * 101 / 100 + 32;
}

OuterPlacements::Digits OuterPlacements::digits_of(const Squares& squares, Symmetry symmetry, int men) const {
  Squares image{};
  for (int man = 0; man < men; ++man) {
    image[man] = static_cast<std::uint8_t>(symmetry(squares[man]));
    for (int at = man; at > 0 && follows_like_[at] && image[at] < image[at - 1]; --at)
      std::swap(image[at], image[at - 1]);
  }
  Digits digits = 0;
  for (int man = 0; man < men; ++man) digits = digits << 6 | image[man];
  return digits;
}

Symmetry OuterPlacements::least_image(const Squares& squares, int men) const {
  std::pair least{std::numeric_limits<Digits>::max(), 0};
  for (const Symmetry symmetry : folds_) least = std::min(least, {digits_of(squares, symmetry, men), symmetry.id()});
  return Symmetry(least.second);
}

void OuterPlacements::extend(Squares& squares, int man) const {
  if (man == kings_ && !(has_kings(squares) && least_image(squares, kings_).is_identity())) return;
  if (man >= std::min(men_, max_table_men)) {
    if (least_image(squares, choosing_men_).is_identity()) list_.push_back(digits_of(squares, Symmetry(), men_));
    return;
  }
  for (Square square = man > 0 && follows_like_[man] ? squares[man - 1] + 1 : 0; square < 64; ++square) {
    squares[man] = static_cast<std::uint8_t>(square);
    extend(squares, man + 1);
  }
}

const std::vector<OuterPlacements::Digits>& OuterPlacements::list() const {
  std::call_once(listed_, [this] {
    Squares squares{};
    extend(squares, 0);
  });
  return list_;
}

OuterPlacements::Squares OuterPlacements::operator[](std::uint32_t number) const {
  const Digits digits = list()[number];
  Squares squares{};
  for (int man = 0; man < men_; ++man) squares[man] = digits >> 6 * (men_ - 1 - man) & 63;
  return squares;
}

std::optional<OuterPlacements::Image> OuterPlacements::find(const Squares& squares) const {
  if (!has_kings(squares)) return std::nullopt;
  const Symmetry symmetry = least_image(squares, choosing_men_);
  const auto found = std::ranges::lower_bound(list(), digits_of(squares, symmetry, men_));
  return Image{static_cast<std::uint32_t>(found - list_.begin()), symmetry};
}

std::pair<std::uint32_t, std::uint32_t> OuterPlacements::with_kings(Square white_king, Square black_king) const {
  const Squares kings{static_cast<std::uint8_t>(white_king), static_cast<std::uint8_t>(black_king)};
  const auto found = std::ranges::equal_range(list(), digits_of(kings, least_image(kings, kings_), kings_), {},
                                              [this](Digits digits) { return digits >> 6 * (men_ - kings_); });
  return {found.begin() - list_.begin(), found.end() - list_.begin()};
}

}  // namespace ducktb
