#include "table/material.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/text.h"

namespace ducktb {
namespace {

// Each kind's place in an order; what is not listed comes last.
constexpr std::array<std::uint8_t, 256> places_in(std::string_view order) {
  std::array<std::uint8_t, 256> places{};
  places.fill(255);
  for (std::size_t place = 0; place < order.size(); ++place)
    places[static_cast<unsigned char>(order[place])] = static_cast<std::uint8_t>(place);
  return places;
}

constexpr std::string_view standard_kinds = "QRBNP";
constexpr auto name_places = places_in("KAQGWRMCLEBNDFIJOSTUXZPHY");
// A second king is worth a little more than a Man.
constexpr auto strength_places = places_in("AQGWRKMCLEBNDFIJOSTUXZPHY");

// A side of up to 15 men fits inside its std::string, so none of this allocates.
std::string in_name_order(std::string_view kinds) {
  std::string sorted(kinds);
  std::ranges::sort(sorted, {}, [](char kind) { return name_places[static_cast<unsigned char>(kind)]; });
  return sorted;
}

// Among sides of one size, less is stronger. The first king is common to both, so it changes no comparison.
std::string weakness(std::string side) {
  for (char& kind : side) kind = static_cast<char>(strength_places[static_cast<unsigned char>(kind)]);
  std::ranges::sort(side);
  return side;
}

bool outranks(const std::string& side, const std::string& other) {
  return side.size() != other.size() ? side.size() > other.size() : weakness(side) < weakness(other);
}

std::string without(std::string kinds, char kind) { return kinds.erase(kinds.find(kind), 1); }

// Upper case, with no spaces, and with one V for "v", "vs", "-" or "_".
std::string plain_material(const Variant& variant, std::string_view text) {
  std::string plain;
  for (const char letter : trimmed(text))
    if (letter != ' ') plain += is_one_of(letter, "-_") ? 'V' : to_upper(letter);
  // Where S is a piece, "kqvsk" has one.
  if (const std::size_t at = plain.find("VSK"); at != std::string::npos && !variant.pieces.has('S'))
    plain.erase(at + 1, 1);
  return plain;
}

Material split_sides(std::string_view plain) {
  if (const std::size_t mark = plain.find('V'); mark != std::string_view::npos) {
    if (plain.rfind('V') != mark) throw InputError("it has more than two sides");
    return {plain.substr(0, mark), plain.substr(mark + 1)};
  }
  const auto kings = std::ranges::count(plain, 'K');
  if (kings < 2) throw InputError("each side needs a king, as in KQvKR");
  if (kings > 2) throw InputError("with more than two kings, put a v between the sides, as in KQvKK");
  const std::size_t second_king = plain.rfind('K');
  if (plain[0] != 'K' && plain[second_king - 1] != 'K') throw InputError("put a v between the sides, as in KQvKR");
  return {plain.substr(0, second_king), plain.substr(second_king)};
}

void add_standard(const std::string& ours, const std::string& theirs, int room, std::set<Material>& found) {
  if (!found.insert(Material(ours, theirs).canonical()).second || room == 0) return;
  for (const char kind : standard_kinds) {
    add_standard(ours + kind, theirs, room - 1, found);
    add_standard(ours, theirs + kind, room - 1, found);
  }
}

void add_matches(const Variant& variant, std::string plain, std::set<Material>& found) {
  // A long pattern is refused for its size, without a call for each letter.
  if (plain.size() > max_table_men + 1) std::ranges::replace(plain, '?', 'Q');
  const std::size_t blank = plain.find('?');
  if (blank == std::string::npos) {
    const Material material = split_sides(plain);
    material.check(variant);
    found.insert(material);
    return;
  }
  for (const char kind : standard_kinds) {
    plain[blank] = kind;
    add_matches(variant, plain, found);
  }
}

std::vector<Material> smallest_first(const std::set<Material>& found) {
  std::vector<Material> materials(found.begin(), found.end());
  std::ranges::stable_sort(materials, {}, [](const Material& each) { return std::tuple(each.men(), each.pawns()); });
  return materials;
}

}  // namespace

Material::Material(std::string_view white_kinds, std::string_view black_kinds)
    : sides_{in_name_order(white_kinds), in_name_order(black_kinds)} {}

Material Material::of(const Position& position) {
  std::array<std::string, 2> kinds;
  for (const Man& man : position.men()) kinds[man.color] += man.kind;
  return {kinds[white], kinds[black]};
}

Material Material::parse(const Variant& variant, std::string_view text) {
  try {
    Material material = split_sides(plain_material(variant, text));
    material.check(variant);
    return material;
  } catch (const InputError& error) {
    throw InputError(fmt::format("bad material {}: {}", excerpt(text), error.what()));
  }
}

int Material::kings(Color color) const { return static_cast<int>(std::ranges::count(sides_[color], 'K')); }

int Material::pawns() const {
  return static_cast<int>(std::ranges::count_if(sides_[white], is_pawn) +
                          std::ranges::count_if(sides_[black], is_pawn));
}

Material Material::canonical() const { return outranks(sides_[black], sides_[white]) ? swapped() : *this; }

void Material::check(const Variant& variant) const {
  variant.check_men(sides_[white], sides_[black]);
  if (men() > max_table_men)
    throw InputError(fmt::format("too many men: {}, where a table holds {} at most", men(), max_table_men));
}

std::vector<Material> Material::successors(const Variant& variant) const {
  std::set<Material> found;
  for (const Color mover : {white, black}) {
    const std::string& ours = sides_[mover];
    const std::string& theirs = sides_[~mover];
    const auto can_be_taken = [&](char kind) { return kind != 'K' || kings(~mover) == 2; };
    for (const char victim : theirs)
      if (can_be_taken(victim)) found.insert(Material(ours, without(theirs, victim)).canonical());
    for (const char pawn : ours) {
      if (!is_pawn(pawn)) continue;
      for (const char piece : variant.promotions(pawn, kings(mover))) {
        const std::string promoted = without(ours, pawn) + piece;
        found.insert(Material(promoted, theirs).canonical());
        // No pawn stands on a last rank to be taken there.
        for (const char victim : theirs)
          if (can_be_taken(victim) && !is_pawn(victim))
            found.insert(Material(promoted, without(theirs, victim)).canonical());
      }
    }
  }
  return {found.begin(), found.end()};
}

std::vector<Material> standard_materials(int most_men) {
  std::set<Material> found;
  if (most_men >= 2) add_standard("K", "K", most_men - 2, found);
  return smallest_first(found);
}

std::vector<Material> matching_materials(const Variant& variant, std::string_view pattern) {
  std::set<Material> found;
  try {
    add_matches(variant, plain_material(variant, pattern), found);
  } catch (const InputError& error) {
    throw InputError(fmt::format("bad pattern {}: {}", excerpt(pattern), error.what()));
  }
  std::set<Material> once;
  for (const Material& material : found)
    if (material.is_canonical() || !found.contains(material.canonical())) once.insert(material);
  return smallest_first(once);
}

}  // namespace ducktb
