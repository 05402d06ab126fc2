#include "builder/solve/pass_parts.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace ducktb {
namespace {

// Each part repeats some of the marking, so a tile is split no further than the threads need.
constexpr int most_parts = 8;
constexpr std::uint64_t least_part_weight = 24;

// Two classes for each power of two, the heaviest first. A finer order is not worth sorting for: this is serial.
constexpr std::size_t weight_classes = 66;

std::size_t weight_class(std::uint32_t weight) {
  const std::size_t width = std::bit_width(weight);
  return weight_classes - 1 - 2 * width - (std::uint64_t{weight} << 2 >> width & 1);
}

// How many parts a tile's pass has, in a sweep of this total weight.
int parts_of_pass(std::uint32_t weight, std::uint64_t total, std::size_t threads) {
  const std::uint64_t heaviest_part = std::max(least_part_weight, total / threads / 2);
  int parts = 1;
  while (parts < most_parts && weight > heaviest_part * parts) parts *= 2;
  return parts;
}

}  // namespace

void divide_sweep(std::span<const NodeIndex> nodes, std::span<const std::uint32_t> weights, std::size_t threads,
                  bool may_split, std::vector<PassPart>& tasks) {
  std::uint64_t total = 0;
  for (const NodeIndex node : nodes) total += weights[node];
  const auto parts_of = [&](NodeIndex node) {
    return static_cast<std::uint8_t>(may_split ? parts_of_pass(weights[node], total, threads) : 1);
  };
  std::array<std::uint32_t, weight_classes + 1> starts{};
  for (const NodeIndex node : nodes) {
    const std::uint8_t parts = parts_of(node);
    starts[weight_class(weights[node] >> lowest(parts)) + 1] += parts;
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  tasks.resize(starts.back());
  for (const NodeIndex node : nodes) {
    const std::uint8_t parts = parts_of(node);
    std::uint32_t& start = starts[weight_class(weights[node] >> lowest(parts))];
    for (std::uint8_t part = 0; part < parts; ++part) tasks[start + part] = {node, part, parts, start};
    start += parts;
  }
}

}  // namespace ducktb
