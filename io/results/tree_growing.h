#pragma once

#include "io/results/tree.h"

namespace ducktb::results {

// Finds a tree that makes a chunk short, given a label for each entry of its rows. Every machine finds the same.
Tree grow_tree(std::span<const Question> questions, int men, std::span<const Row> rows, std::span<const Label> labels);

}  // namespace ducktb::results
