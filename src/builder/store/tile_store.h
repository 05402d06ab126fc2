#pragma once

#include <atomic>
#include <list>
#include <optional>

#include "builder/solve/tile_graph.h"
#include "builder/workshop.h"
#include "io/scratch/page_file.h"
#include "platform/system_memory.h"

namespace ducktb {

// All that a node holds in memory.
struct NodeState {
  Tile tile;
  Bytes replay;  // a track that is known already, and is played as the plies pass
  std::size_t replayed = 0;
  Bytes pending;  // a record that waits until the other side's pass has read the tile
  Bytes log;      // its own records that the journal does not have yet
};

struct TileBudget {
  std::uint64_t bytes = 0;
  std::uint64_t whole_process = 0;
  bool ample = false;                 // so far above the need that counting bytes is not worth its barriers
  Squares squares = Squares::packed;  // direct only if it is ample
};

// The nodes' states, within a budget. Tasks run in windows, and what a window does not need may be paged out
// before it starts. So no task waits for the disk, or takes a lock.
class TileStore {
 public:
  TileStore(const TileGraph& graph, int rows, TileBudget budget, const Workshop& workshop);

  // The most that a node can come to hold, and so the least room for each node of a task.
  static std::uint64_t largest_node(int rows) { return std::uint64_t{100} * rows + 1024; }

  NodeState& operator[](NodeIndex node) { return states_[node]; }
  // Gives every node a tile with unset planes, and nothing else, for `start` to fill.
  void start_all(Color attacker, const std::function<void(NodeIndex)>& start);
  // Must come before the next start_all().
  void drop_all();
  // Runs task(node) for each, with that node in memory, and its targets too if `reads_targets(node)`.
  // It and start_all() throw Interrupted between two tasks, if the build must stop.
  void run(std::span<const NodeIndex> nodes, const std::function<bool(NodeIndex)>& reads_targets,
           const std::function<void(NodeIndex)>& task);
  // Moves a node's log to the journal. Paging out does it too.
  void flush_log(NodeIndex node);
  void flush_logs();

  // Whether so many nodes' tasks can run outside run(), with all nodes in memory. Each then ends with note_change().
  bool has_room_for(std::size_t tasks) { return budget_.ample || tasks <= tasks_that_surely_fit(); }
  void note_change(NodeIndex node);
  // Does on all threads what the destructor would do on one. No tile may be used after it.
  void release_planes();

  std::uint64_t paged_bytes() const { return pages_ ? pages_->bytes_written() : 0; }

 private:
  struct Residence {
    std::uint64_t bytes = 0;  // when it was last in memory
    std::uint64_t window = 0;
    std::list<NodeIndex>::iterator age;
    bool resident = false;
    bool has_page = false;
    bool dirty = false;
  };
  struct alignas(64) CacheLine {
    std::array<Row, 8> words;
  };

  void new_tile(NodeIndex node);
  void drop(NodeIndex node);
  void page_out(NodeIndex node);
  void page_in(NodeIndex node);
  void need(NodeIndex node);
  void heed_resident_size();
  void make_room(std::uint64_t growth);
  void recount(NodeIndex node);
  std::size_t tasks_that_surely_fit();

  const TileGraph& graph_;
  int rows_;
  TileBudget budget_;
  std::uint64_t least_bytes_ = 0;
  const Workshop& workshop_;
  Color attacker_ = white;
  std::size_t plane_bytes_;
  std::optional<HugePages> all_planes_;
  std::vector<Buffer<CacheLine>> own_planes_;  // used if all the planes would take too much of the budget
  std::vector<NodeState> states_;

  std::vector<Residence> residence_;
  std::list<NodeIndex> by_age_;  // the resident nodes, the one used longest ago first
  std::atomic<std::uint64_t> resident_bytes_ = 0;
  std::uint64_t window_ = 0;
  std::uint64_t window_bytes_ = 0;
  std::vector<NodeIndex> to_load_;
  std::atomic<std::uint64_t> churn_ = 0;
  bool backwards_ = false;
  std::optional<PageFile> pages_;
};

}  // namespace ducktb
