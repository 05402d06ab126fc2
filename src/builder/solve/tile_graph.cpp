#include "builder/solve/tile_graph.h"

#include <algorithm>

namespace ducktb {

TileGraph::TileGraph(const Tiling& tiling, std::span<const std::uint32_t> placements, Team& team) {
  // A rank takes a run of tiles, so that the black king's moves and the pieces' mostly stay within it.
  const std::uint64_t tiles = tiling.tiles_per_placement();
  const auto [first, end] = team.own_range(placements.size() * tiles);
  by_number_.reserve(4 * (end - first));
  for (const Color color : {white, black}) {
    std::vector<std::uint8_t> rights;
    for (std::uint64_t at = first; at < end; ++at) {
      TileId id{placements[at / tiles], static_cast<std::uint32_t>(at % tiles), color};
      if (at == first || id.tile == 0) rights = tiling.en_passant_rights(id.placement, color);
      if (tiling.shape(id).outer_men_overlap()) continue;
      for (const std::uint8_t en_passant : rights) {
        id.en_passant = en_passant;
        node_for(tiling, id, Node::Kind::own);
      }
    }
  }
  own_nodes_ = static_cast<NodeIndex>(nodes_.size());
  add_links(tiling);
  if (team.size() > 1) find_listeners(team);
  by_number_ = {};
}

NodeIndex TileGraph::node_for(const Tiling& tiling, TileId id, Node::Kind kind) {
  const auto [found, is_new] = by_number_.try_emplace(id.number(), static_cast<NodeIndex>(nodes_.size()));
  if (is_new) {
    const TileShape shape = tiling.shape(id);
    nodes_.push_back({id, shape.outer_men_overlap() ? Node::Kind::exit : kind, false, shape});
  }
  return found->second;
}

void TileGraph::add_links(const Tiling& tiling) {
  std::vector<Link> links;
  for (NodeIndex index = 0; index < own_nodes_; ++index) {
    Node node = nodes_[index];
    tiling.list_links(node.id, node.shape, links);
    node.across = by_number_.at(TileId{node.id.placement, node.id.tile, ~node.id.to_move}.number());
    node.first_link = static_cast<std::uint32_t>(moves_.size());
    node.links = static_cast<std::uint32_t>(links.size());
    for (const Link& link : links) {
      const bool touches = link.kind == Link::Kind::touches_king;
      const Node::Kind kind = link.kind == Link::Kind::exit        ? Node::Kind::exit
                              : link.kind == Link::Kind::pawn_step ? Node::Kind::earlier
                                                                   : Node::Kind::remote;
      node.touches_king |= touches;
      moves_.push_back(link.move);
      targets_.push_back(touches ? touching : node_for(tiling, link.target, kind));
    }
    nodes_[index] = node;
  }
}

void TileGraph::find_listeners(Team& team) {
  Bytes wanted;
  for (NodeIndex index = own_nodes_; index < nodes_.size(); ++index) {
    if (nodes_[index].kind != Node::Kind::remote) continue;
    put(wanted, nodes_[index].id.number());
    put(wanted, index);
  }
  listeners_.resize(own_nodes_);
  const std::vector<Bytes> by_rank = team.gather_all(wanted);
  for (int rank = 0; rank < team.size(); ++rank) {
    for (ByteReader reader(by_rank[rank]); !reader.done();) {
      const auto found = by_number_.find(reader.get<std::uint64_t>());
      const auto their_node = reader.get<NodeIndex>();
      if (found != by_number_.end() && found->second < own_nodes_)
        listeners_[found->second].push_back({rank, their_node});
    }
  }
}

}  // namespace ducktb
