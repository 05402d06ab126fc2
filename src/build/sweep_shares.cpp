#include "build/sweep_shares.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace ducktb {
namespace {

// Each part repeats some of the marking, so a tile is split no further than the threads need.
constexpr std::uint64_t most_parts = 8;
constexpr std::uint64_t least_part_weight = 24;

// Two classes for each power of two, the heaviest first. A finer order is not worth sorting for: this is serial.
constexpr std::size_t weight_classes = 66;

std::size_t weight_class(std::uint32_t weight) {
  const std::size_t width = std::bit_width(weight);
  return weight_classes - 1 - 2 * width - (std::uint64_t{weight} << 2 >> width & 1);
}

}  // namespace

void share_out(std::span<const NodeIndex> nodes, std::span<const std::uint32_t> weights, std::size_t threads,
               bool may_split, std::vector<Share>& shares) {
  std::uint64_t total = 0;
  for (const NodeIndex node : nodes) total += weights[node];
  const std::uint64_t heaviest_part = std::max(least_part_weight, total / threads / 2);
  const auto parts_of = [&](NodeIndex node) {
    std::uint8_t parts = 1;
    while (may_split && parts < most_parts && weights[node] > heaviest_part * parts) parts *= 2;
    return parts;
  };
  std::array<std::uint32_t, weight_classes + 1> starts{};
  for (const NodeIndex node : nodes) {
    const std::uint8_t parts = parts_of(node);
    starts[weight_class(weights[node] >> lowest(parts)) + 1] += parts;
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  shares.resize(starts.back());
  for (const NodeIndex node : nodes) {
    const std::uint8_t parts = parts_of(node);
    std::uint32_t& start = starts[weight_class(weights[node] >> lowest(parts))];
    for (std::uint8_t part = 0; part < parts; ++part) shares[start + part] = {node, part, parts, start};
    start += parts;
  }
}

}  // namespace ducktb
