#include "analysis/find/query.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "base/text.h"

namespace ducktb {
namespace {

Bitboard box_between(Square one, Square other) {
  const auto between = [](int at, int end, int other_end) { return (at - end) * (at - other_end) <= 0; };
  Bitboard box = 0;
  for (Square square = 0; square < 64; ++square)
    if (between(file_of(square), file_of(one), file_of(other)) &&
        between(rank_of(square), rank_of(one), rank_of(other)))
      box |= bit(square);
  return box;
}

// Empty unless it is a square, a file, a rank, or a range between two of those.
Bitboard parse_region(std::string_view text) {
  const std::size_t dash = text.find('-');
  std::string from(trimmed(text.substr(0, dash)));
  std::string to(dash == std::string_view::npos ? from : trimmed(text.substr(dash + 1)));
  if (from.size() == 1 && to.size() == 1) {
    const bool ranks = is_digit(from[0]);
    from = ranks ? 'a' + from : from + '1';
    to = ranks ? 'h' + to : to + '8';
  }
  const std::optional<Square> one = parse_square(from);
  const std::optional<Square> other = parse_square(to);
  return one && other ? box_between(*one, *other) : 0;
}

}  // namespace

ManOnSquares ManOnSquares::parse(std::string_view text) {
  const auto refusal = [text] {
    return InputError(
        fmt::format("{} is not a man and its squares; write Ke1, or k=a8,h,7,c3-f6, with Black's men in lower case",
                    excerpt(text)));
  };
  std::string_view rest = trimmed(text);
  if (rest.empty() || !is_upper(to_upper(rest[0]))) throw refusal();
  ManOnSquares man{to_upper(rest[0]), is_upper(rest[0]) ? white : black, 0};
  rest = trimmed(rest.substr(1));
  if (rest.starts_with('=')) rest.remove_prefix(1);
  for (const std::string regions = lower_case(rest) + ','; const char& comma : regions) {
    if (comma != ',') continue;
    const std::string_view before(regions.data(), &comma);
    const Bitboard region = parse_region(before.substr(before.rfind(',') + 1));
    if (region == 0) throw refusal();
    man.squares |= region;
  }
  return man;
}

PliesRange PliesRange::parse(std::string_view text) {
  const std::size_t dash = text.find('-');
  const std::string_view from = trimmed(text.substr(0, dash));
  const std::string_view to = dash == std::string_view::npos ? from : trimmed(text.substr(dash + 1));
  constexpr int most = std::numeric_limits<int>::max();
  const std::optional<int> first = from.empty() ? 0 : parse_count(from, most);
  const std::optional<int> last = to.empty() ? most : parse_count(to, most);
  if (!first || !last || (from.empty() && to.empty()))
    throw InputError(fmt::format("{} is not a range of plies; write 10-20, 10, or 10- for ten or more", excerpt(text)));
  if (*first > *last)
    throw InputError(fmt::format("the range {} runs backwards; write {}-{}", excerpt(text), *last, *first));
  return {std::min(*first, Score::max_plies + 1), std::min(*last, Score::max_plies)};
}

const ManOnSquares* Query::absent_man() const {
  const auto absent = std::ranges::find_if(
      men, [this](const ManOnSquares& man) { return !is_one_of(man.kind, material.side(man.color)); });
  return absent == men.end() ? nullptr : &*absent;
}

void Query::check(const Variant& variant, Metric metric) const {
  if (const ManOnSquares* man = absent_man())
    throw InputError(fmt::format("{} has no {} in {}; write White's men in upper case and Black's in lower case",
                                 name_of(man->color), man->kind, material.name()));
  if (!variant.has_duck() && (duck_decides || only_duck))
    throw InputError("orthodox rules have no Duck; leave out --duck-decides and --only-duck, or use --rules duck");
  if (metric == Metric::wdl && plies) throw InputError("results tables hold no plies; use another --metric");
}

}  // namespace ducktb
