#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "chess/position.h"
#include "chess/variant.h"

namespace ducktb {

constexpr int max_table_men = 7;

// Each side's kinds, in the order of file names. The sides stay as given until canonical() is asked for.
class Material {
 public:
  Material() = default;
  Material(std::string_view white_kinds, std::string_view black_kinds);
  static Material of(const Position& position);
  // Takes KQvKR, KQKR, kq-kr and so on. Throws InputError if the variant has no such table.
  static Material parse(const Variant& variant, std::string_view text);

  const std::string& side(Color color) const { return sides_[color]; }
  int men() const { return static_cast<int>(sides_[white].size() + sides_[black].size()); }
  int kings(Color color) const;
  int pawns() const;
  std::string name() const { return sides_[white] + 'v' + sides_[black]; }

  Material swapped() const { return {sides_[black], sides_[white]}; }
  // As a file holds it: the side with more men is White, else the stronger.
  Material canonical() const;
  bool is_canonical() const { return *this == canonical(); }

  // Throws InputError if the variant has no such table.
  void check(const Variant& variant) const;
  // The canonical materials that one capture or promotion, or both at once, can lead to. Sorted, each once.
  std::vector<Material> successors(const Variant& variant) const;

  auto operator<=>(const Material&) const = default;

 private:
  std::array<std::string, 2> sides_;
};

// Every canonical material of KQRBNP with two to `most_men` men.
std::vector<Material> standard_materials(int most_men);

// The materials of a pattern such as KR?vK?, where ? is any of QRBNP. Each table comes once, with the sides as typed.
// Throws InputError.
std::vector<Material> matching_materials(const Variant& variant, std::string_view pattern);

}  // namespace ducktb
