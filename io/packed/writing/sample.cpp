#include "io/packed/writing/sample.h"

#include <numeric>
#include <set>

namespace ducktb::packed {
namespace {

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

void compare_row(const Sample::Block& block, std::size_t row, Bitboard lanes, CandidateNeighbour& candidate) {
  for (const Square lane : SquaresOf(lanes)) {
    const std::size_t at = row + lane;
    const Entry entry = block(at);
    const Entry neighbour = at >= candidate.distance ? block(at - candidate.distance) : Entry();
    candidate.holds.push_back(entry.score == neighbour.score ? 1 : 0);
    if (!entry.has_exception()) continue;
    candidate.holds.push_back(entry.second == neighbour.second ? 1 : 0);
    candidate.holds.push_back(entry.square == neighbour.square ? 1 : 0);
  }
}

}  // namespace

Distances choose_distances(Sample& sample, std::size_t blocks) {
  std::vector<CandidateNeighbour> candidates;
  for (const std::size_t distance : candidate_distances()) candidates.push_back({distance, {}});
  for (std::size_t count = 0; count < blocks; ++count) {
    const Sample::Block block = sample.next_block();
    const std::size_t row = 64 * sample.random(sample.entries_per_block() / 64);
    const Bitboard lanes = sample.scenery().scene(block.first + row).coded();
    for (CandidateNeighbour& candidate : candidates) compare_row(block, row, lanes, candidate);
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
