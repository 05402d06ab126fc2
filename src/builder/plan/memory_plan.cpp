#include "builder/plan/memory_plan.h"

#include <algorithm>
#include <cmath>

#include "base/units.h"
#include "builder/output/assembly.h"
#include "builder/output/packing.h"
#include "builder/table_builder.h"
#include "kernels/runs/chunk_merge.h"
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
constexpr std::uint64_t least_slab_worth_having = 320 * mebibyte;
// Straight packing holds so many, for its sample and for the longest win.
constexpr Index pairs_of_a_king_and_his_moves = 9;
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
  if (material.side(black).size() == 1 && material.pawns() < 2) return (duck ? 5.3 : 1.7) / 8;
  if (material.pawns() > 0) return (duck ? 6.3 : 2.1) / 8;
  const double lead = std::abs(strength_of(variant, material.side(white)) - strength_of(variant, material.side(black)));
  if (lead >= 2.5) return (duck ? 7.1 : 2.1) / 8;
  // More men make more tactics, and so fewer draws.
  return (duck ? 3.4 : 1.7) * (material.men() > 5 ? 1.3 : 1) / 8;
}

// Tracks take two or three times the room of their entries in a file. With pawns, few are kept beside the spool.
std::uint64_t journal_bytes_of(const Tiling& tiling) {
  const Layout& layout = tiling.layout();
  const double bytes_per_entry = file_bytes_per_entry(tiling.variant(), layout.material());
  const double spool = tiling.metric() == Metric::wdl ? 0 : 1;
  const double tracks = tiling.variant().has_duck() ? 2.1 : 3;
  if (layout.pawns() > 0)
    return static_cast<std::uint64_t>((spool + tracks / 3) * bytes_per_entry * static_cast<double>(layout.entries()));
  return static_cast<std::uint64_t>(tracks * bytes_per_entry * static_cast<double>(tiling.solved_entries()));
}

std::uint64_t most_links(const Tiling& tiling) {
  constexpr Square centre = square_at(3, 3);
  const SolvingOrder& order = tiling.order();
  const int pawns = tiling.layout().pawns();
  std::uint64_t links = 8 + 4 * pawns;
  for (const Axis& man : std::span(order.men).first(order.men.size() - order.inner).subspan(pawns + order.outer_kings))
    links += tiling.variant().pieces[man.kind].steps_from(man.color, centre).size();
  return links;
}

// A tile with an inner king reads from all of his squares' slices, in each table that a capture leads to.
std::uint64_t folded_successor_bytes(const Tiling& tiling) {
  const SolvingOrder& order = tiling.order();
  if (!order.folds_like_pieces || order.outer_kings == 2) return 0;
  const Layout& layout = tiling.layout();
  const std::uint64_t pairs = order.outer_kings == 1 ? 2 * 64 : layout.pairs().size();
  // Those of two pieces are not folded.
  return Slab::bytes_per_pair(tiling) * pairs * layout.pieces() / (layout.pieces() > 3 ? 56 : 28);
}

}  // namespace

MemoryPlan::MemoryPlan(const Tiling& tiling, const BuildOptions& options, std::uint64_t budget)
    : budget_(budget), whole_process_(options.memory) {
  const Layout& layout = tiling.layout();
  const SolvingOrder& order = tiling.order();
  const int ranks = ranks_of(options);
  const std::uint64_t tiles = tiling.outer().estimated_size();
  const std::uint64_t placements = layout.placements().size();
  // At most four placements of one pawn are equally advanced, and about an eighth of those of several.
  const std::uint64_t batch = std::min(tiling.placements_per_batch(), std::max<std::uint64_t>(1, placements / 6));
  const double part = ranks == 1 ? 1 : std::min(1.0, 1.0 / ranks + 0.5 / std::sqrt(ranks));
  const auto own = static_cast<std::uint64_t>(2 * part * static_cast<double>(batch * tiles)) + 1;
  const std::uint64_t nodes = own + own * layout.pawns() * 3 / 2;
  const std::uint64_t links = most_links(tiling);
  const std::uint64_t tracks = nodes * 4 + 4 * placements * tiles / (layout.pawns() > 0 ? 1 : ranks);

  common_ = program_bytes + options.threads * (layout.pawns() > 0 ? promoting_thread_bytes : thread_bytes) +
            options.threads * (ranks - 1) * gathered_bytes;
  overhead_ =
      common_ + nodes * node_bytes + own * links * link_bytes + (tracks + layout.chunks() / 4 / ranks) * segment_bytes;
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
  least_cache_ = std::max(least_cache, folded_successor_bytes(tiling));
  cache_ = order.folds_like_pieces && order.outer_kings < 2 ? least_cache_ : cache_;
  if (order.has_common_cells()) {
    const std::uint64_t pairs = pairs_that_merges_reread + 4 * static_cast<std::uint64_t>(options.threads);
    // Half as much again for the blocks that their chunks are made of.
    const std::uint64_t pair_bytes = layout.entries_per_pair() / 64 * (tiling.variant().has_duck() ? 15 : 6) / 2;
    cache_beside_cells_ = std::max(pairs * pair_bytes, 256 * mebibyte);
  }
  if (ample_ && layout.pawns() > 0) kept_cache_ = std::min(cache_, tiles_ / 2);
  if (Assembly::shares_slab(tiling)) {
    const Index pairs_in_a_group = ChunkGroups::chunks_per_group * layout.chunk_entries() / layout.entries_per_pair();
    const Index least_pairs = packs_straight(layout.material(), options) ? pairs_of_a_king_and_his_moves : 1;
    least_slab_ = Slab::bytes_per_pair(tiling) * std::max(least_pairs, pairs_in_a_group);
    slab_ = std::max(least_slab_, std::min(Slab::bytes_per_pair(tiling) * layout.pairs().size(),
                                           std::max(tiles_, least_slab_worth_having)));
  }
  const std::uint64_t saved = journal_bytes_of(tiling) * 3 / 2;  // it is a guess
  if (ranks == 1 && saved <= most_journal_in_memory && spare() >= 3 * (std::max(tiles_, cache_) + saved))
    journal_ = saved;
}

std::uint64_t MemoryPlan::without_paging() const {
  return overhead_ + journal_ + std::max({tiles_ + kept_cache_, cache_, slab_});
}
std::uint64_t MemoryPlan::least() const { return overhead_ + std::max({least_tiles_, least_cache_, least_slab_}); }
std::uint64_t MemoryPlan::cache_bytes(bool reads_packed) const {
  // It gets only half of the rest, since blocks and cells leave holes in the heap.
  if (cache_beside_cells_ != 0)
    return std::clamp((spare() - std::min(spare(), least_cache_)) / 2, least_cache, cache_beside_cells_);
  return std::clamp(spare() * 7 / 8, least_cache_, reads_packed ? std::max(cache_, budget_) : cache_);
}
std::uint64_t MemoryPlan::slab_bytes() const { return std::min(slab_, spare()); }
TileBudget MemoryPlan::tile_budget() const { return {spare() * 15 / 16, whole_process_, ample_, squares_}; }

Needs estimate_needs(const Material& material, const BuildOptions& options) {
  const Tiling tiling(options.variant, options.metric, material);
  const MemoryPlan plan(tiling, options, options.memory);
  Needs needs;
  needs.entries = tiling.layout().entries();
  needs.solved_entries = tiling.solved_entries();
  needs.orders = orders_of_like_pieces(tiling.layout());
  needs.folds_like_pieces = tiling.order().folds_like_pieces;
  needs.packs_straight = packs_straight(material, options);
  const auto entries = static_cast<double>(needs.entries);
  needs.memory = plan.without_paging();
  needs.least_memory = plan.least();
  needs.common_memory = plan.common();
  needs.file = static_cast<std::uint64_t>(entries * file_bytes_per_entry(options.variant, material)) + (20 << 10);
  needs.scratch = journal_bytes_of(tiling) + (needs.memory - std::min(needs.memory, options.memory));
  if (options.kernel == Kernel::reference) needs.memory = needs.least_memory = needs.memory + 8 * needs.entries;
  return needs;
}

}  // namespace ducktb
