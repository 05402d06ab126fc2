#include "io/packed/writing/sample.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "table/folded_slice.h"

namespace ducktb::packed {
namespace {

constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;

std::uint64_t scaled(std::uint64_t fraction, std::uint64_t limit) { return (fraction >> 32) * limit >> 32; }

// One of the last two men goes back a little, or each goes a king's step.
std::set<std::size_t> candidate_distances() {
  std::set<std::size_t> distances;
  for (const int step : {2, 3, 6, 10, 14, 15, 16, 17, 18, 24}) distances.insert({step * 1UL, step * 64UL});
  for (const int outer : {0, 1, 7, 8, 9})
    for (const int inner : {-9, -8, -7, -1, 0, 1, 7, 8, 9})
      if (64 * outer + inner > 0) distances.insert(64 * outer + inner);
  return distances;
}

struct CandidateNeighbour {
  std::size_t distance;
  Bytes holds;  // 1 for each value of the sample that it shares
};

// A second order of like pieces may hold anything.
std::vector<Entry> entries_up_to(const Scenery& scenery, const Sample::Block& block, std::size_t row) {
  std::vector<Entry> entries(row + 64);
  for (std::size_t first = row - std::min(row, most_distance); first <= row; first += 64)
    for (const Square lane : SquaresOf(scenery.rising_lanes(block.first + first)))
      entries[first + lane] = (*block.chunk)[block.offset + first + lane];
  return entries;
}

void compare_row(std::span<const Entry> entries, std::size_t row, Bitboard lanes, CandidateNeighbour& candidate) {
  for (const Square lane : SquaresOf(lanes)) {
    const std::size_t at = row + lane;
    const Entry entry = entries[at];
    const Entry neighbour = at >= candidate.distance ? entries[at - candidate.distance] : Entry();
    candidate.holds.push_back(entry.score == neighbour.score ? 1 : 0);
    if (!entry.has_exception()) continue;
    candidate.holds.push_back(entry.second == neighbour.second ? 1 : 0);
    candidate.holds.push_back(entry.square == neighbour.square ? 1 : 0);
  }
}

}  // namespace

bool trains_on_few_cells(const Layout& layout) {
  return layout.pieces() >= 3 && (layout.material().men() >= 7 || orders_of_like_pieces(layout) >= 6);
}

std::vector<Layout::Cell> sampled_cells(const Layout& layout, Color to_move) {
  constexpr std::size_t most_cells = 8;
  std::vector<Layout::Cell> cells;
  if (!trains_on_few_cells(layout)) return cells;
  const Index pairs = layout.pairs().size();
  for (std::uint64_t tried = 1; cells.size() < most_cells; ++tried) {
    const Index place = scaled(tried * golden_ratio, layout.placements().size() * pairs);
    Position outer = layout.men_at(layout.first_of(to_move, place / pairs, place % pairs));
    outer.size -= layout.pieces();
    if (count(outer.occupied()) == outer.size) cells.push_back({to_move, place / pairs, place % pairs});
  }
  return cells;
}

Sample::Sample(const Scenery& scenery, Color to_move, ChunkReader read)
    : scenery_(scenery),
      to_move_(to_move),
      read_(std::move(read)),
      cells_(sampled_cells(scenery.layout(), to_move)),
      state_(golden_ratio) {}

std::size_t Sample::random(std::size_t limit) {
  state_ = state_ * 6364136223846793005 + 1;
  return scaled(state_, limit);
}

bool Sample::has_positions(Index first) const {
  if (!scenery_.has_rising(first, entries_per_block())) return false;
  for (std::size_t row = entries_per_block(); row > 0; row -= 64)
    if (scenery_.scene(first + row - 64).positions != 0) return true;
  return false;
}

Sample::Block Sample::next_block() {
  const Layout& layout = scenery_.layout();
  const Index entries = cells_.empty() ? layout.entries_per_side() : cells_.size() * layout.entries_per_pair();
  for (;;) {
    const Index place = scaled(++blocks_ * golden_ratio, entries / entries_per_block()) * entries_per_block();
    Index first = layout.first_of(to_move_, 0, 0) + place;
    if (!cells_.empty()) {
      const Layout::Cell& cell = cells_[place / layout.entries_per_pair()];
      first = layout.first_of(to_move_, cell.placement, cell.pair) + place % layout.entries_per_pair();
    }
    if (has_positions(first)) return {first, read_(first >> layout.chunk_bits()), first % layout.chunk_entries()};
  }
}

std::size_t Sample::any_row(const Block& block) {
  for (;;)
    if (const std::size_t row = 64 * random(entries_per_block() / 64); scenery_.scene(block.first + row).positions != 0)
      return row;
}

Distances choose_distances(Sample& sample, std::size_t blocks) {
  std::vector<CandidateNeighbour> candidates;
  for (const std::size_t distance : candidate_distances()) candidates.push_back({distance, {}});
  for (std::size_t count = 0; count < blocks; ++count) {
    const Sample::Block block = sample.next_block();
    const std::size_t row = sample.any_row(block);
    const Bitboard lanes = sample.scenery().scene(block.first + row).coded();
    const std::vector<Entry> entries = entries_up_to(sample.scenery(), block, row);
    for (CandidateNeighbour& candidate : candidates) compare_row(entries, row, lanes, candidate);
  }

  // A value counts for a third as much with each chosen neighbour that holds it.
  Bytes worth(candidates.front().holds.size(), 243);
  const auto gain = [&](const CandidateNeighbour& candidate) {
    return std::inner_product(worth.begin(), worth.end(), candidate.holds.begin(), 0);
  };
  Distances chosen;
  for (std::uint16_t& distance : chosen) {
    const auto best = std::ranges::max_element(candidates, {}, gain);
    distance = static_cast<std::uint16_t>(best->distance);
    for (std::size_t value = 0; value < worth.size(); ++value)
      if (best->holds[value] != 0) worth[value] /= 3;
    candidates.erase(best);
  }
  return chosen;
}

}  // namespace ducktb::packed
