#include "builder/solve/sweep_shares.h"

#include <gtest/gtest.h>

namespace ducktb {
namespace {

std::vector<Share> shares_of(const std::vector<std::uint32_t>& weights, bool may_split) {
  const std::vector<NodeIndex> nodes{0, 1, 2, 3};
  std::vector<Share> shares;
  share_out(nodes, weights, 8, may_split, shares);
  return shares;
}

TEST(SweepShares, CoverEachBlockOfEachNodeOnce) {
  const std::vector<Share> shares = shares_of({0, 3000, 40, 500}, true);
  std::array<Bitboard, 4> covered{};
  std::array<int, 4> parts{};
  for (std::size_t index = 0; index < shares.size(); ++index) {
    const Share& share = shares[index];
    EXPECT_EQ(share.first + share.part, index);
    EXPECT_EQ(covered[share.node] & share.blocks(), 0);
    covered[share.node] |= share.blocks();
    ++parts[share.node];
  }
  for (const Bitboard blocks : covered) EXPECT_EQ(blocks, all_squares);
  EXPECT_EQ(parts, (std::array{1, 8, 1, 4}));
}

TEST(SweepShares, PutTheHeaviestFirst) {
  std::vector<NodeIndex> order;
  for (const Share& share : shares_of({0, 0xffffffff, 40, 500}, false)) order.push_back(share.node);
  EXPECT_EQ(order, (std::vector<NodeIndex>{1, 3, 2, 0}));
}

}  // namespace
}  // namespace ducktb
