#include "builder/store/tile_store.h"

#include <algorithm>
#include <numeric>

namespace ducktb {
namespace {

Bytes& page_buffer() {
  thread_local Bytes buffer;
  buffer.clear();
  return buffer;
}

}  // namespace

TileStore::TileStore(const TileGraph& graph, int rows, TileBudget budget, const Workshop& workshop)
    : graph_(graph),
      rows_(rows),
      budget_(budget),
      workshop_(workshop),
      plane_bytes_(Tile::words_for(rows, budget.squares) * sizeof(Row)),
      states_(graph.nodes().size()) {
  const std::uint64_t all_planes = plane_bytes_ * states_.size();
  if (budget.ample || all_planes <= budget.bytes * 2 / 5) {
    all_planes_.emplace(all_planes);
    budget_.bytes -= std::min(budget_.bytes, all_planes);
  } else {
    own_planes_.resize(states_.size());
  }
  least_bytes_ = budget_.bytes / 2;
}

void TileStore::new_tile(NodeIndex node) {
  states_[node] = {};
  if (!all_planes_) own_planes_[node].allocate(plane_bytes_ / sizeof(CacheLine));
  void* const planes = all_planes_ ? static_cast<std::byte*>(all_planes_->data()) + node * plane_bytes_
                                   : static_cast<void*>(own_planes_[node].data());
  states_[node].tile = Tile(static_cast<Row*>(planes), rows_, budget_.squares);
}

void TileStore::drop_all() {
  workshop_.tasks.run(states_.size(), [this](std::size_t node) { drop(node); });
}

void TileStore::release_planes() {
  if (all_planes_) workshop_.tasks.run(all_planes_->parts(), [this](std::size_t part) { all_planes_->release(part); });
}

void TileStore::drop(NodeIndex node) {
  states_[node] = {};
  if (!all_planes_) own_planes_[node] = {};
}

void TileStore::start_all(Color attacker, const std::function<void(NodeIndex)>& start) {
  attacker_ = attacker;
  if (!budget_.ample) {
    residence_.assign(states_.size(), {});
    by_age_.clear();
    resident_bytes_ = 0;
  }
  std::vector<NodeIndex> nodes(states_.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  run(
      nodes, [](NodeIndex) { return false; },
      [&](NodeIndex node) {
        new_tile(node);
        start(node);
      });
}

void TileStore::flush_log(NodeIndex node) {
  Bytes& log = states_[node].log;
  if (!log.empty()) workshop_.journal.append(workshop_.stages.solved_key(graph_[node].id, attacker_), log);
  log = Bytes();
}

void TileStore::flush_logs() {
  workshop_.tasks.run(graph_.own_nodes(), [this](std::size_t node) { flush_log(node); });
}

void TileStore::page_out(NodeIndex node) {
  NodeState& state = states_[node];
  flush_log(node);
  if (residence_[node].dirty) {
    Bytes& page = page_buffer();
    state.tile.save(page);
    put_array(page, ByteSpan(state.replay).subspan(state.replayed));
    put_array(page, state.pending);
    pages_->write(node, page);
    residence_[node].has_page = true;
    residence_[node].dirty = false;
  }
  drop(node);
}

void TileStore::page_in(NodeIndex node) {
  if (!residence_[node].has_page) return;
  Bytes& page = page_buffer();
  pages_->read(node, page);
  new_tile(node);
  ByteReader reader(page);
  states_[node].tile.restore(reader);
  states_[node].replay = reader.get_array<std::uint8_t>();
  states_[node].pending = reader.get_array<std::uint8_t>();
}

void TileStore::need(NodeIndex node) {
  if (node == TileGraph::touching || residence_[node].window == window_) return;
  Residence& residence = residence_[node];
  residence.window = window_;
  window_bytes_ += residence.bytes;
  if (residence.resident) {
    by_age_.splice(by_age_.end(), by_age_, residence.age);
    return;
  }
  residence.resident = true;
  residence.age = by_age_.insert(by_age_.end(), node);
  resident_bytes_ += residence.bytes;
  to_load_.push_back(node);
}

// Holes in the heap are resident too, and no count of ours sees them. So the system's figure has the last word.
void TileStore::heed_resident_size() {
  if (churn_ < budget_.whole_process / 64) return;
  churn_ = 0;
  if (resident_bytes() <= budget_.whole_process) return;
  release_free_memory();
  const std::uint64_t resident = resident_bytes();
  const std::uint64_t aim = budget_.whole_process - budget_.whole_process / 32;
  if (resident <= aim) return;
  // The floor is for a process that also does other work, which paging cannot make up for.
  const std::uint64_t counted = resident_bytes_;
  budget_.bytes = std::max(least_bytes_, std::min(budget_.bytes, counted - std::min(counted, resident - aim)));
}

void TileStore::make_room(std::uint64_t growth) {
  heed_resident_size();
  std::vector<NodeIndex> victims;
  while (resident_bytes_ + growth > budget_.bytes && residence_[by_age_.front()].window != window_) {
    Residence& oldest = residence_[by_age_.front()];
    oldest.resident = false;
    resident_bytes_ -= oldest.bytes;
    victims.push_back(by_age_.front());
    by_age_.pop_front();
  }
  if (!victims.empty() && !pages_) pages_.emplace(workshop_.journal.folder(), workshop_.team.rank(), states_.size());
  workshop_.tasks.run(victims.size(), [&](std::size_t index) { page_out(victims[index]); });
  workshop_.tasks.run(to_load_.size(), [&](std::size_t index) { page_in(to_load_[index]); });
  for (const NodeIndex node : to_load_) recount(node);
  to_load_.clear();
}

void TileStore::recount(NodeIndex node) {
  const NodeState& state = states_[node];
  const std::uint64_t bytes = (all_planes_ ? 0 : plane_bytes_) + state.tile.heap_bytes() + state.replay.capacity() +
                              state.pending.capacity() + state.log.capacity();
  std::uint64_t& counted = residence_[node].bytes;
  if (bytes == counted) return;
  churn_ += std::max(bytes, counted) - std::min(bytes, counted);
  resident_bytes_ += bytes - counted;
  counted = bytes;
}

void TileStore::note_change(NodeIndex node) {
  if (budget_.ample) return;
  residence_[node].dirty = true;
  recount(node);
}

// While every node is in memory with room to spare, no list of what a window uses is needed. Making one is serial.
std::size_t TileStore::tasks_that_surely_fit() {
  if (by_age_.size() != states_.size()) return 0;
  heed_resident_size();
  if (resident_bytes_ > budget_.bytes - budget_.bytes / 4) return 0;
  return (budget_.bytes - resident_bytes_) / largest_node(rows_);
}

void TileStore::run(std::span<const NodeIndex> nodes, const std::function<bool(NodeIndex)>& reads_targets,
                    const std::function<void(NodeIndex)>& task) {
  const auto run_and_count = [&](std::span<const NodeIndex> window) {
    workshop_.tasks.run(window.size(), [&](std::size_t index) {
      workshop_.heed_stop();
      task(window[index]);
      note_change(window[index]);
    });
  };
  if (budget_.ample) return run_and_count(nodes);
  while (const std::size_t size = std::min(nodes.size(), tasks_that_surely_fit())) {
    run_and_count(nodes.first(size));
    nodes = nodes.subspan(size);
  }
  // Going to and fro starts each sweep with what the last one left in memory.
  backwards_ = !backwards_;
  std::vector<NodeIndex> window;
  for (std::size_t next = 0; next < nodes.size();) {
    ++window_;
    window_bytes_ = 0;
    window.clear();
    do {
      const NodeIndex node = nodes[backwards_ ? nodes.size() - 1 - next : next];
      window.push_back(node);
      need(node);
      if (!reads_targets(node)) continue;
      need(graph_[node].across);
      for (const NodeIndex target : graph_.targets(graph_[node])) need(target);
    } while (++next < nodes.size() && window_bytes_ < budget_.bytes / 3 &&
             window.size() * largest_node(rows_) < budget_.bytes / 8);
    make_room(window.size() * largest_node(rows_) / 2);
    run_and_count(window);
  }
}

}  // namespace ducktb
