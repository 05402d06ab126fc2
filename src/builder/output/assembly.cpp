#include "builder/output/assembly.h"

#include <algorithm>
#include <numeric>

#include "platform/parallel.h"

namespace ducktb {
namespace {

void mark_illegal(const Variant& variant, const TileShape& shape, std::uint16_t* score) {
  for (int block = 0; block < shape.blocks(); ++block) {
    if (!shape.has_positions(block)) continue;
    const BlockRows checked = checked_lanes(variant, shape, block, ~shape.to_move);
    for (int line = 0; line < block_rows; ++line) {
      const int row = block * block_rows + line;
      for (const Square lane : SquaresOf(checked[line] & shape.positions(row))) score[row * 64 + lane] = code::illegal;
    }
  }
}

std::vector<Index> numbers_between(Index first, Index end) {
  std::vector<Index> numbers(end - first);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace

Assembly::Assembly(const Tiling& tiling, const ChunkGroups& groups, const Workshop& workshop, std::uint64_t slab_bytes)
    : tiling_(tiling), groups_(groups), workshop_(workshop), slab_bytes_(slab_bytes), colourings_{false} {
  if (tiling.attackers().size() == 1) colourings_.push_back(true);
}

bool Assembly::shares_slab(const Tiling& tiling) {
  const Layout& layout = tiling.layout();
  const Index together = tiling.order().outer_kings == 2 ? layout.entries_per_pair() : layout.entries_per_placement();
  return !tiling.follows_layout() && together > ChunkGroups::chunks_per_group * layout.chunk_entries();
}

std::vector<TileId> Assembly::tiles_in(std::uint64_t group) const {
  const Index first = groups_.first_entry(group);
  const Layout::Cell cell = tiling_.layout().cell_of(first);
  const Index tile_entries = Index{64} * tiling_.rows();
  const Index start = first % tiling_.layout().entries_per_placement();
  std::vector<TileId> tiles;
  for (Index tile = start / tile_entries;
       tile < tiling_.tiles_per_placement() && tile * tile_entries < start + groups_.most_entries(); ++tile)
    tiles.push_back({static_cast<std::uint32_t>(cell.placement), static_cast<std::uint32_t>(tile), cell.to_move});
  return tiles;
}

Slab Assembly::slab_of(std::uint64_t group) const {
  const Layout& layout = tiling_.layout();
  const Layout::Cell cell = layout.cell_of(groups_.first_entry(group));
  const Index end = cell.pair + groups_.most_entries() / layout.entries_per_pair();
  return {tiling_, cell.to_move, cell.placement,
          numbers_between(cell.pair, std::min<Index>(end, layout.pairs().size()))};
}

void Assembly::add_keys(std::span<const TileId> tiles, std::vector<Journal::Key>& keys) const {
  for (const TileId id : tiles)
    for (const Color attacker : tiling_.attackers()) keys.push_back(workshop_.stages.solved_key(id, attacker));
}

void Assembly::add_keys(const Slab& slab, std::vector<Journal::Key>& keys) const {
  for (const bool swapped : colourings_) add_keys(slab.sources(swapped), keys);
}

void Assembly::list_keys(std::uint64_t group, std::vector<Journal::Key>& keys) const {
  if (tiling_.follows_layout())
    add_keys(tiles_in(group), keys);
  else if (!shares_slab(tiling_))
    add_keys(slab_of(group), keys);
}

// Every tile is painted once for each slab that has some of its entries. So a slab takes all the pairs that have the
// same tiles, or as few equal parts of them as will fit.
Index Assembly::end_of_slab(Index first_pair) const {
  const Layout& layout = tiling_.layout();
  const std::span<const KingPair> rest = layout.pairs().subspan(first_pair);
  const int outer_kings = tiling_.order().outer_kings;
  Index wanted = rest.size();
  if (outer_kings == 2)
    wanted = 4 * worker_count() * layout.pairs().size() / tiling_.tiles_per_placement() + 1;
  else if (outer_kings == 1 && colourings_.size() == 1)
    wanted = std::ranges::upper_bound(rest, rest.front().white_king, {}, &KingPair::white_king) - rest.begin();
  const Index most = std::max<Index>(1, slab_bytes_ / Slab::bytes_per_pair(tiling_));
  const Index parts = (wanted + most - 1) / most;
  const Index pairs_per_group = std::max<Index>(1, groups_.most_entries() / layout.entries_per_pair());
  const Index pairs = ((wanted + parts - 1) / parts + pairs_per_group - 1) / pairs_per_group * pairs_per_group;
  return first_pair + std::min<Index>(pairs, rest.size());
}

void Assembly::share(Slab& slab, const std::function<bool()>& must_stop) const {
  workshop_.focus([&](auto& keys) { add_keys(slab, keys); });
  for (const bool swapped : colourings_) {
    const std::vector<TileId> tiles = slab.sources(swapped);
    // Neighbours write to the same cache lines.
    workshop_.tasks.run_in_groups(tiles.size(), most_tile_rows / tiling_.rows(), [&](std::size_t tile) {
      if (!must_stop()) scatter_tile(tiles[tile], swapped, slab);
    });
  }
}

void Assembly::hold(Color to_move, const std::vector<Index>& pairs, const std::function<bool()>& must_stop) {
  shared_groups_ = {};
  if (shares_slab(tiling_)) return share(shared_.emplace(tiling_, to_move, 0, pairs), must_stop);
  const Layout& layout = tiling_.layout();
  workshop_.focus([&](auto& keys) {
    for (const Index pair : pairs)
      for (Index at = 0; at < layout.entries_per_pair(); at += groups_.most_entries())
        list_keys((layout.first_of(to_move, 0, pair) + at) / groups_.most_entries(), keys);
  });
}

std::uint64_t Assembly::prepare(std::uint64_t group) {
  if (!shares_slab(tiling_)) return GroupFeed::prepare(group);
  if (group >= shared_groups_.first && group < shared_groups_.end) return shared_groups_.end - group;
  const Layout& layout = tiling_.layout();
  const Index first = groups_.first_entry(group);
  const Layout::Cell cell = layout.cell_of(first);
  const Index end_pair = end_of_slab(cell.pair);
  share(shared_.emplace(tiling_, cell.to_move, cell.placement, numbers_between(cell.pair, end_pair)),
        workshop_.must_stop);
  const Index entries = layout.first_of(cell.to_move, cell.placement, end_pair) - first;
  shared_groups_ = {group, group + (entries + groups_.most_entries() - 1) / groups_.most_entries()};
  return shared_groups_.size();
}

void Assembly::paint_tile(TileId id, bool with_illegal, Values& values, std::size_t first) const {
  const Variant& variant = tiling_.variant();
  for (const Color attacker : tiling_.attackers())
    paint(workshop_.journal.read(workshop_.stages.solved_key(id, attacker)), role_of(id.to_move, attacker),
          variant.rules, values, first);
  if (with_illegal && !variant.has_duck()) mark_illegal(variant, tiling_.shape(id), &values.score[first]);
}

void Assembly::scatter_tile(TileId id, bool swapped, Slab& slab) const {
  thread_local Values tile;
  tile.reset(std::size_t{64} * tiling_.rows());
  paint_tile(id, !swapped, tile, 0);
  slab.scatter(id, swapped, tile);
}

void Assembly::fill(std::uint64_t group, Values& values) const {
  if (shared_) return shared_->gather(groups_.first_entry(group), values);
  if (tiling_.follows_layout()) {
    const std::vector<TileId> tiles = tiles_in(group);
    for (std::size_t tile = 0; tile < tiles.size(); ++tile)
      paint_tile(tiles[tile], true, values, tile * 64 * tiling_.rows());
    if (!tiling_.variant().has_duck()) values.second = values.score;
    return;
  }
  Slab slab = slab_of(group);
  for (const bool swapped : colourings_)
    for (const TileId id : slab.sources(swapped)) scatter_tile(id, swapped, slab);
  slab.gather(groups_.first_entry(group), values);
}

Values& Assembly::values_of(std::uint64_t group) const {
  thread_local Values values;
  values.reset(groups_.first_entry(group + 1) - groups_.first_entry(group));
  fill(group, values);
  return values;
}

Chunk Assembly::chunk(Index number) const {
  const ChunkShape shape = chunk_shape(groups_.info(), tiling_.layout());
  return {shape, values_of(number / ChunkGroups::chunks_per_group),
          number % ChunkGroups::chunks_per_group * shape.entries};
}

EncodedGroup Assembly::encode(std::uint64_t group) const { return groups_.encode(group, values_of(group)); }

}  // namespace ducktb
