#include "builder/solve/pass_parts.h"

#include <gtest/gtest.h>

namespace ducktb {
namespace {

std::vector<PassPart> parts_of_sweep(const std::vector<std::uint32_t>& weights, bool may_split) {
  const std::vector<NodeIndex> nodes{0, 1, 2, 3};
  std::vector<PassPart> tasks;
  divide_sweep(nodes, weights, 8, may_split, tasks);
  return tasks;
}

TEST(PassParts, CoverEachBlockOfEachNodeOnce) {
  const std::vector<PassPart> tasks = parts_of_sweep({0, 3000, 40, 500}, true);
  std::array<Bitboard, 4> covered{};
  std::array<int, 4> parts{};
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    const PassPart& task = tasks[index];
    EXPECT_EQ(task.first + task.number, index);
    EXPECT_EQ(covered[task.node] & task.blocks(), 0);
    covered[task.node] |= task.blocks();
    ++parts[task.node];
  }
  for (const Bitboard blocks : covered) EXPECT_EQ(blocks, all_squares);
  EXPECT_EQ(parts, (std::array{1, 8, 1, 4}));
}

TEST(PassParts, PutTheHeaviestFirst) {
  std::vector<NodeIndex> order;
  for (const PassPart& task : parts_of_sweep({0, 0xffffffff, 40, 500}, false)) order.push_back(task.node);
  EXPECT_EQ(order, (std::vector<NodeIndex>{1, 3, 2, 0}));
}

}  // namespace
}  // namespace ducktb
