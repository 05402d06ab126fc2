#include "build/memory_plan.h"

#include <algorithm>
#include <cmath>

#include "build/table_builder.h"

namespace ducktb {
namespace {

// The factors in this file are fitted to measured builds; docs/performance.md has those.
constexpr std::uint64_t mebibyte = 1 << 20;
constexpr std::uint64_t program_bytes = 20 * mebibyte;
constexpr std::uint64_t thread_bytes = 4 * mebibyte;
constexpr std::uint64_t node_bytes = 400;
constexpr std::uint64_t arc_bytes = sizeof(OuterMove) + sizeof(NodeIndex);
constexpr std::uint64_t segment_bytes = 48;
constexpr std::uint64_t least_cache = 4 * mebibyte;

int ranks_of(const BuildOptions& options) { return options.team != nullptr ? options.team->size() : 1; }

double journal_bytes_per_entry(const Variant& variant) { return variant.has_duck() ? 1.6 : 0.9; }

}  // namespace

MemoryPlan::MemoryPlan(const Tiling& tiling, const BuildOptions& options) : budget_(options.memory) {
  const Layout& layout = tiling.layout();
  const int ranks = ranks_of(options);
  const std::uint64_t placements = layout.placements().size();
  // At most four placements of one pawn are equally advanced, and about an eighth of those of several.
  const std::uint64_t batch = std::min(tiling.placements_per_batch(), std::max<std::uint64_t>(1, placements / 6));
  const double share = ranks == 1 ? 1 : std::min(1.0, 1.0 / ranks + 0.5 / std::sqrt(ranks));
  const auto own =
      static_cast<std::uint64_t>(2 * share * static_cast<double>(batch * tiling.tiles_per_placement())) + 1;
  const std::uint64_t nodes = own + own * layout.pawns() * 3 / 2;
  const std::uint64_t arcs = 8 + 4 * layout.pawns() + 28 * std::max(0, layout.pieces() - 3);
  const std::uint64_t tracks = 2 * placements * tiling.tiles_per_placement() * (4 + layout.pawns());
  const auto journal =
      static_cast<std::uint64_t>(journal_bytes_per_entry(tiling.variant()) * static_cast<double>(layout.entries()));

  overhead_ = program_bytes + options.threads * thread_bytes + nodes * node_bytes + own * arcs * arc_bytes +
              (tracks + journal / (16 << 10)) * segment_bytes;
  const std::uint64_t row_bytes = tiling.variant().has_duck() ? 50 : 30;
  tiles_ = (nodes + own * layout.pawns() / 2) * (row_bytes * tiling.rows() + 512) +
           own * std::min(tiling.rows() * 48, 12 << 10);
  least_tiles_ = std::min(tiles_, (arcs + 2) * TileStore::largest_node(tiling.rows()));
  // Promotions read tables as large as this one, and captures read a 64th of that.
  const std::uint64_t successors = layout.pawns() > 0 ? 8 * layout.entries() : layout.entries() / 4;
  cache_ = std::clamp(successors, least_cache, (layout.material().men() > 5 ? 1024 : 384) * mebibyte);
}

std::uint64_t MemoryPlan::without_paging() const { return overhead_ + std::max(tiles_, cache_); }
std::uint64_t MemoryPlan::least() const { return overhead_ + std::max(least_tiles_, least_cache); }
std::uint64_t MemoryPlan::cache_bytes() const { return std::clamp(spare() * 7 / 8, least_cache, cache_); }
TileBudget MemoryPlan::tile_budget() const { return {spare() * 15 / 16, budget_, spare() >= tiles_ * 2}; }

Needs estimate_needs(const Material& material, const BuildOptions& options) {
  const Tiling tiling(options.variant, options.metric, material);
  const MemoryPlan plan(tiling, options);
  Needs needs;
  needs.entries = Layout(options.variant, material).entries();
  const auto entries = static_cast<double>(needs.entries);
  needs.memory = plan.without_paging();
  needs.least_memory = plan.least();
  needs.file = static_cast<std::uint64_t>(entries * (options.variant.has_duck() ? 0.65 : 0.3)) + (32 << 10);
  needs.scratch = needs.file + static_cast<std::uint64_t>(entries * journal_bytes_per_entry(options.variant)) +
                  (needs.memory - std::min(needs.memory, options.memory));
  if (options.kernel == Kernel::reference) needs.memory = needs.least_memory = needs.memory + 8 * needs.entries;
  return needs;
}

}  // namespace ducktb
