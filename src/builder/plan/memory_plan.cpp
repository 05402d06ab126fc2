#include "builder/plan/memory_plan.h"

#include <algorithm>
#include <cmath>

#include "base/units.h"
#include "builder/table_builder.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

// The factors in this file are fitted to measured builds.
constexpr std::uint64_t program_bytes = 26 * mebibyte;
constexpr std::uint64_t thread_bytes = 4 * mebibyte;
// While it sets up a promotion, a thread holds chunks of four tables, whether or not the cache still does.
constexpr std::uint64_t promoting_thread_bytes = 10 * mebibyte;
// The leader holds the chunks that each thread of the other ranks has compressed.
constexpr std::uint64_t gathered_bytes = 2 * mebibyte;
constexpr std::uint64_t node_bytes = 400;
constexpr std::uint64_t link_bytes = sizeof(OuterMove) + sizeof(NodeIndex);
constexpr std::uint64_t segment_bytes = 56;
constexpr std::uint64_t least_cache = 4 * mebibyte;
constexpr std::uint64_t most_journal_in_memory = 96 * mebibyte;

int ranks_of(const BuildOptions& options) { return options.team != nullptr ? options.team->size() : 1; }

// Roughly the usual values: 11 for a queen, 5 for a rook, 3 for a bishop or knight.
double strength_of(const Variant& variant, std::string_view side) {
  double strength = 0;
  for (const char kind : side.substr(1)) {
    double mobility = 0;
    for (Square from = 0; from < 64; ++from)
      for (const Step& step : variant.pieces[kind].steps_from(white, from)) mobility += 1.0 / step.hops / 64;
    strength += std::max(1.0, mobility - 2);
  }
  return strength;
}

// Draws take next to no room, so the size depends on the very result that is not known yet. This guesses it from
// the balance of the material, and is wrong for endings such as KRBvKR, which a whole piece more does not win.
double file_bytes_per_entry(const Variant& variant, const Material& material) {
  const bool duck = variant.has_duck();
  if (material.men() < 4) return (duck ? 7.3 : 2.5) / 8;
  if (material.side(black).size() == 1 && material.pawns() < 2) return (duck ? 5.3 : 2.3) / 8;
  if (material.pawns() > 0) return (duck ? 6.3 : 3.0) / 8;
  const double lead = std::abs(strength_of(variant, material.side(white)) - strength_of(variant, material.side(black)));
  if (lead >= 2.5) return (duck ? 7.1 : 3.6) / 8;
  // More men make more tactics, and so fewer draws.
  return (duck ? 3.4 : 1.2) * (material.men() > 5 ? 1.3 : 1) / 8;
}

double journal_bytes_per_entry(const Variant& variant, const Material& material) {
  return (material.pawns() > 0 ? 2.8 : 2.1) * file_bytes_per_entry(variant, material);
}

}  // namespace

MemoryPlan::MemoryPlan(const Tiling& tiling, const BuildOptions& options, std::uint64_t budget)
    : budget_(budget), whole_process_(options.memory) {
  const Layout& layout = tiling.layout();
  const int ranks = ranks_of(options);
  const std::uint64_t placements = layout.placements().size();
  // At most four placements of one pawn are equally advanced, and about an eighth of those of several.
  const std::uint64_t batch = std::min(tiling.placements_per_batch(), std::max<std::uint64_t>(1, placements / 6));
  const double part = ranks == 1 ? 1 : std::min(1.0, 1.0 / ranks + 0.5 / std::sqrt(ranks));
  const auto own = static_cast<std::uint64_t>(2 * part * static_cast<double>(batch * tiling.tiles_per_placement())) + 1;
  const std::uint64_t nodes = own + own * layout.pawns() * 3 / 2;
  const std::uint64_t links = 8 + 4 * layout.pawns() + 28 * std::max(0, layout.pieces() - 3);
  const std::uint64_t tracks = 2 * placements * tiling.tiles_per_placement() * (4 + layout.pawns());
  const auto journal = static_cast<std::uint64_t>(journal_bytes_per_entry(tiling.variant(), layout.material()) *
                                                  static_cast<double>(layout.entries()));

  common_ = program_bytes + options.threads * (layout.pawns() > 0 ? promoting_thread_bytes : thread_bytes) +
            options.threads * (ranks - 1) * gathered_bytes;
  overhead_ = common_ + nodes * node_bytes + own * links * link_bytes + (tracks + journal / (16 << 10)) * segment_bytes;
  const std::uint64_t row_bytes = tiling.variant().has_duck() ? 34 : 21;
  tiles_ = (nodes + own * layout.pawns() / 2) * (row_bytes * tiling.rows() + 512) + own * (8 << 10);
  least_tiles_ = std::min(tiles_, (links + 2) * TileStore::largest_node(tiling.rows()));
  ample_ = spare() >= tiles_ * 3;
  squares_ = tiling.variant().has_duck() ? Squares::packed : Squares::none;
  const std::uint64_t direct_bytes = nodes * tiling.rows() * 56;
  if (squares_ == Squares::packed && tiling.has_small_batches() && spare() >= tiles_ * 3 + direct_bytes) {
    squares_ = Squares::direct;
    tiles_ += direct_bytes;
  }
  // Promotions read tables as large as this one, and captures read a 64th of that.
  const std::uint64_t successors = layout.pawns() > 0 ? 5 * layout.entries() / 2 : layout.entries() / 4;
  cache_ = std::clamp(successors, least_cache, (layout.material().men() > 5 ? 1024 : 384) * mebibyte);
  const std::uint64_t saved = journal * 3 / 2;  // the shards fill unevenly
  if (ranks == 1 && saved <= most_journal_in_memory && spare() >= 3 * (std::max(tiles_, cache_) + saved))
    journal_ = saved;
}

std::uint64_t MemoryPlan::without_paging() const { return overhead_ + journal_ + std::max(tiles_, cache_); }
std::uint64_t MemoryPlan::least() const { return overhead_ + std::max(least_tiles_, least_cache); }
std::uint64_t MemoryPlan::cache_bytes(bool reads_packed) const {
  return std::clamp(spare() * 7 / 8, least_cache, reads_packed ? std::max(cache_, budget_) : cache_);
}
TileBudget MemoryPlan::tile_budget() const { return {spare() * 15 / 16, whole_process_, ample_, squares_}; }

Needs estimate_needs(const Material& material, const BuildOptions& options) {
  const Tiling tiling(options.variant, options.metric, material);
  const MemoryPlan plan(tiling, options, options.memory);
  Needs needs;
  needs.entries = Layout(options.variant, material).entries();
  const auto entries = static_cast<double>(needs.entries);
  needs.memory = plan.without_paging();
  needs.least_memory = plan.least();
  needs.common_memory = plan.common();
  needs.file = static_cast<std::uint64_t>(entries * file_bytes_per_entry(options.variant, material)) + (20 << 10);
  needs.scratch = static_cast<std::uint64_t>(entries * journal_bytes_per_entry(options.variant, material)) +
                  (needs.memory - std::min(needs.memory, options.memory));
  if (options.kernel == Kernel::reference) needs.memory = needs.least_memory = needs.memory + 8 * needs.entries;
  return needs;
}

}  // namespace ducktb
