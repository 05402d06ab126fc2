#include "probe/longest_win.h"

#include <fmt/format.h>

#include "base/error.h"
#include "chess/fen.h"

namespace ducktb {

void add_duck_to_longest_win(SideStatistics& side, const Variant& variant, Metric metric, const EntrySource& tables) {
  if (!variant.has_duck() || side.longest_win_fen.empty()) return;
  Position position = parse_fen(variant, side.longest_win_fen);
  const Merge merged = Evaluator(variant, metric, tables).merge(position);
  for (const Square duck : SquaresOf(merged.empty()))
    if (position.duck == no_square && merged.at(duck) == Score::win(side.longest_win)) position.duck = duck;
  if (position.duck == no_square)
    throw Error(fmt::format("the longest win of {}, {}, does not follow from its moves: check this machine's memory",
                            Material::of(position).name(), side.longest_win_fen));
  side.longest_win_fen = to_fen(position);
}

}  // namespace ducktb
