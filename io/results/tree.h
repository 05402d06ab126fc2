#pragma once

#include "io/results/labels.h"

namespace ducktb::results {

struct TreeNode {
  std::uint8_t question;
  std::array<std::uint8_t, 2> next;  // for no and for yes: a later node, or the count of nodes plus a leaf
};
static_assert(sizeof(TreeNode) == 3);

// Predicts each entry of a chunk. The first node is the root. Without one, the first leaf is.
struct Tree {
  std::vector<TreeNode> nodes;
  std::vector<Label> leaves;

  // A label for each entry of the rows: that of a draw where there is no position.
  std::vector<Label> predict(std::span<const Question> questions, int men, std::span<const Row> rows) const;
};

}  // namespace ducktb::results
