#pragma once

#include <span>
#include <vector>

#include "builder/solve/tile_graph.h"

namespace ducktb {

// One task of a sweep: a node's pass over all its blocks, or over some.
struct PassPart {
  NodeIndex node = 0;
  std::uint8_t number = 0;
  std::uint8_t parts = 1;
  std::uint32_t first = 0;  // where the node's parts begin: they follow each other

  // Every so many blocks, so that a busy corner of the board falls to several parts.
  Bitboard blocks() const { return all_squares / (bit(parts) - 1) << number; }
};

// With many threads a sweep waits for its heaviest tiles. So those go first, and in parts if they may be split.
// `weights` has one for each node of the graph.
void divide_sweep(std::span<const NodeIndex> nodes, std::span<const std::uint32_t> weights, std::size_t threads,
                  bool may_split, std::vector<PassPart>& tasks);

}  // namespace ducktb
