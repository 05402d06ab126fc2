#pragma once

#include <vector>

#include "probe/tablebase.h"

namespace ducktb {

struct SampledPosition {
  Position position;  // its men are in the order of the table's axes
  Score score;
  bool quiet = false;
};

// Draws `size` legal placements for each side to move, evenly from the whole board, and searches each for a tactic.
std::vector<SampledPosition> sample_positions(const Tablebase& tables, const TableFile& table, std::uint64_t size,
                                              std::uint64_t seed);

}  // namespace ducktb
