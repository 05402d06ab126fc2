#pragma once

#include <mutex>
#include <utility>

#include "builder/solve/tile_graph.h"

namespace ducktb {

// Carries the records of tiles on a rank's border to the ranks whose moves lead there.
class BorderMail {
 public:
  BorderMail(const TileGraph& graph, Team& team)
      : graph_(graph), team_(team), outgoing_(team.size()), records_(team.size() > 1 ? graph.nodes().size() : 0) {}

  // Safe from many threads.
  void post(NodeIndex node, ByteSpan record) {
    for (const TileGraph::Listener& listener : graph_.listeners(node)) {
      const std::lock_guard lock(mutex_);
      put(outgoing_[listener.rank], listener.node);
      put_array(outgoing_[listener.rank], record);
    }
  }

  // All ranks call it together.
  void deliver() {
    if (team_.size() == 1) return;
    for (Bytes& message : team_.exchange(std::exchange(outgoing_, std::vector<Bytes>(team_.size())))) {
      for (ByteReader reader(received_.emplace_back(std::move(message))); !reader.done();) {
        const auto node = reader.get<NodeIndex>();
        records_.at(node) = reader.get_bytes();
      }
    }
  }

  bool has_record(NodeIndex node) const { return !records_.empty() && !records_[node].empty(); }
  ByteSpan take_record(NodeIndex node) { return std::exchange(records_[node], {}); }
  // Once every record is taken.
  void clear() { received_.clear(); }

 private:
  const TileGraph& graph_;
  Team& team_;
  std::mutex mutex_;
  std::vector<Bytes> outgoing_;
  std::vector<Bytes> received_;
  std::vector<ByteSpan> records_;
};

}  // namespace ducktb
