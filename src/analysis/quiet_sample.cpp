#include "analysis/quiet_sample.h"

#include <algorithm>
#include <random>

#include "analysis/tactics.h"
#include "platform/parallel.h"

namespace ducktb {
namespace {

Position draw_position(const Variant& variant, const Layout& layout, Color to_move, std::mt19937_64& random) {
  for (;;) {
    Position position;
    position.to_move = to_move;
    for (const Axis axis : layout.axes())
      position.add(axis.kind, axis.color, static_cast<Square>(is_pawn(axis.kind) ? 8 + random() % 48 : random() % 64));
    if (count(position.occupied()) < position.size) continue;
    if (variant.has_duck() || !in_check(variant, position, ~to_move)) return position;
  }
}

}  // namespace

std::vector<SampledPosition> sample_positions(const Tablebase& tables, const TableFile& table, std::uint64_t size,
                                              std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<SampledPosition> sample(2 * size);
  for (std::size_t item = 0; item < sample.size(); ++item)
    sample[item].position = draw_position(tables.variant(), table.layout(), item % 2 == 0 ? white : black, random);

  const std::optional<Color> underdog = underdog_of(table.info().statistics);
  const Evaluator evaluator = tables.evaluator();
  // Neighbours in the index need the same chunks.
  std::vector<std::pair<Index, SampledPosition*>> order;
  order.reserve(sample.size());
  for (SampledPosition& drawn : sample)
    order.emplace_back(table.layout().locate(drawn.position).value_or(Location{}).index, &drawn);
  std::ranges::sort(order);
  parallel_for(order.size(), [&](std::size_t task) {
    SampledPosition& drawn = *order[task].second;
    drawn.score = tables.stored_entry(drawn.position).score;
    drawn.quiet = is_quiet(tables.variant(), evaluator, drawn.position, drawn.score, underdog);
  });
  return sample;
}

}  // namespace ducktb
