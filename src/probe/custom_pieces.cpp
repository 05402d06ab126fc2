#include "probe/custom_pieces.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace ducktb {

std::vector<std::filesystem::path> adopt_pieces(Variant& variant, const Places& places, Metric metric) {
  const auto is_lacking = [&](char kind) { return kind != 'v' && !variant.pieces.has(kind); };
  std::vector<ListedTable> tables = places.list();
  std::ranges::stable_sort(tables, {}, [&](const ListedTable& table) {
    return std::tuple(table.metric != metric, table.metric, table.name.size(), std::string_view(table.name));
  });
  std::vector<std::filesystem::path> tried;
  for (const ListedTable& listed : tables) {
    if (std::ranges::none_of(listed.name, is_lacking)) continue;
    tried.push_back(listed.path);
    try {
      const TableFile table(listed.path);
      const Variant& theirs = table.info().variant;
      for (const char kind : listed.name)
        if (theirs.rules == variant.rules && is_lacking(kind) && theirs.pieces.has(kind))
          variant.pieces.define(fmt::format("{}={}", kind, theirs.pieces[kind].betza()));
    } catch (const Error&) {
      continue;  // a bad file must not stand in the way of the other tables
    }
  }
  return tried;
}

}  // namespace ducktb
