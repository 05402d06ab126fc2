#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "builder/solve/tiling.h"
#include "builder/team.h"

namespace ducktb {

using NodeIndex = std::uint32_t;

struct Node {
  enum class Kind : std::uint8_t {
    own,      // this rank solves it
    remote,   // another rank does, and sends its changes
    earlier,  // an earlier batch did, and its track is played again
    exit,     // smaller tables say all there is to say: an exit, or a capture among outer men
  };

  TileId id;
  Kind kind = Kind::own;
  bool touches_king = false;
  TileShape shape;
  NodeIndex across = 0;
  std::uint32_t first_link = 0;
  std::uint32_t links = 0;
};

// One rank's part of a batch: the tiles that it solves, and all that their moves lead to.
class TileGraph {
 public:
  // The target of a king's step up to the other king, for which there is no tile.
  static constexpr NodeIndex touching = ~NodeIndex{0};

  TileGraph(const Tiling& tiling, std::span<const std::uint32_t> placements, Team& team);

  std::span<const Node> nodes() const { return nodes_; }
  const Node& operator[](NodeIndex node) const { return nodes_[node]; }
  // The own nodes come first.
  NodeIndex own_nodes() const { return own_nodes_; }
  std::span<const OuterMove> moves(const Node& node) const {
    return std::span(moves_).subspan(node.first_link, node.links);
  }
  std::span<const NodeIndex> targets(const Node& node) const {
    return std::span(targets_).subspan(node.first_link, node.links);
  }

  // A rank that needs an own node's changes, and what it calls that node.
  struct Listener {
    int rank;
    NodeIndex node;
  };
  std::span<const Listener> listeners(NodeIndex node) const {
    return listeners_.empty() ? std::span<const Listener>() : listeners_[node];
  }

 private:
  NodeIndex node_for(const Tiling& tiling, TileId id, Node::Kind kind);
  void add_links(const Tiling& tiling);
  void find_listeners(Team& team);

  std::vector<Node> nodes_;
  NodeIndex own_nodes_ = 0;
  std::vector<OuterMove> moves_;
  std::vector<NodeIndex> targets_;
  std::vector<std::vector<Listener>> listeners_;
  std::unordered_map<std::uint64_t, NodeIndex> by_number_;
};

}  // namespace ducktb
