#pragma once

#include <span>
#include <vector>

#include "builder/solve/tile_graph.h"

namespace ducktb {

// Each part repeats some of the marking, so a tile is split no further than the threads need.
constexpr int most_parts = 8;

// How many parts a tile's pass has, in a sweep of this total weight.
int parts_of_pass(std::uint32_t weight, std::uint64_t total, std::size_t threads);

// Every so many blocks, so that a busy corner of the board falls to several parts.
inline Bitboard blocks_of_part(int part, int parts) { return all_squares / (bit(parts) - 1) << part; }

// One task of a sweep: a node's pass over all its blocks, or over some.
struct Share {
  NodeIndex node = 0;
  std::uint8_t part = 0;
  std::uint8_t parts = 1;
  std::uint32_t first = 0;  // where the node's shares begin: they follow each other

  Bitboard blocks() const { return blocks_of_part(part, parts); }
};

// With many threads a sweep waits for its heaviest tiles. So those go first, and in parts if they may be split.
// `weights` has one for each node of the graph.
void share_out(std::span<const NodeIndex> nodes, std::span<const std::uint32_t> weights, std::size_t threads,
               bool may_split, std::vector<Share>& shares);

}  // namespace ducktb
