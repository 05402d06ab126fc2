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

QuietSample::QuietSample(const Tablebase& tables, const TableFile& table, std::uint64_t size, std::uint64_t seed)
    : tables_(tables), table_(table), positions_(2 * size) {
  std::mt19937_64 random(seed);
  Color to_move = black;
  for (SampledPosition& drawn : positions_) {
    to_move = ~to_move;
    drawn.position = draw_position(tables.variant(), table.layout(), to_move, random);
    drawn.location = table.layout().locate(drawn.position);
  }
  std::ranges::sort(positions_, {},
                    [](const SampledPosition& drawn) { return drawn.location.value_or(Location{}).index; });
}

Index QuietSample::chunk_of(const SampledPosition& drawn) const {
  return drawn.location.value_or(Location{}).index >> table_.layout().chunk_bits();
}

void QuietSample::offer(Index number, const Chunk& chunk) {
  const auto chunk_number = [this](const SampledPosition& drawn) { return chunk_of(drawn); };
  for (SampledPosition& drawn : std::ranges::equal_range(positions_, number, {}, chunk_number))
    if (drawn.location) drawn.score = chunk[drawn.location->index % table_.layout().chunk_entries()].score;
}

// A dense chunk serves once, so it is kept out of the cache. Other kinds give single entries more cheaply.
void QuietSample::read_scores() {
  std::vector<Index> numbers;
  for (const SampledPosition& drawn : positions_)
    if (drawn.location && !drawn.score && table_.kind() == TableKind::dense) numbers.push_back(chunk_of(drawn));
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  parallel_for(numbers.size(),
               [&](std::size_t task) { offer(numbers[task], tables_.read_chunk(table_, numbers[task])); });
}

const std::vector<SampledPosition>& QuietSample::search(const Evaluator& evaluator) {
  read_scores();
  const std::optional<Color> underdog = underdog_of(table_.info().statistics);
  parallel_for(positions_.size(), [&](std::size_t task) {
    SampledPosition& drawn = positions_[task];
    if (!drawn.score) drawn.score = tables_.stored_entry(drawn.position).score;
    drawn.quiet = is_quiet(tables_.variant(), evaluator, drawn.position, *drawn.score, underdog);
  });
  return positions_;
}

}  // namespace ducktb
