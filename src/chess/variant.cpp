#include "chess/variant.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace ducktb {
namespace {

void check_side(const Variant& variant, Color color, std::string_view kinds) {
  for (const char kind : kinds) {
    if (variant.pieces.has(kind)) continue;
    if (!is_upper(kind) || kind == 'V') throw InputError(fmt::format("{} is not a piece", excerpt({&kind, 1})));
    throw InputError(fmt::format("unknown piece {0}; define it with --piece {0}=BETZA", kind));
  }
  const auto kings = std::ranges::count(kinds, 'K');
  if (kings == 0) throw InputError(fmt::format("{} has no king; each side needs one", name_of(color)));
  if (kings > 2) throw InputError(fmt::format("{} has {} kings; a side may have two at most", name_of(color), kings));
  if (kings == 2 && variant.has_duck())
    throw InputError(fmt::format("{} has two kings, which Duck rules refuse; use --rules orthodox", name_of(color)));
}

bool is_spartan(std::string_view kinds) { return std::ranges::count(kinds, 'K') == 2 || is_one_of('H', kinds); }

}  // namespace

void Variant::check_men(std::string_view white_kinds, std::string_view black_kinds) const {
  check_side(*this, white, white_kinds);
  check_side(*this, black, black_kinds);
  if (!has_duck() && is_spartan(white_kinds) && is_spartan(black_kinds))
    throw InputError("only one side may have two kings or Hoplites");
}

}  // namespace ducktb
