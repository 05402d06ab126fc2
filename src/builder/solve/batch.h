#pragma once

#include <atomic>

#include "builder/solve/border_mail.h"
#include "builder/store/tile_store.h"
#include "kernels/pass/row_kernel.h"
#include "kernels/state/track.h"

namespace ducktb {

// The tiles of one batch while an attacker's wins are solved, and what a ply does to each. It sets no order: its user
// must see to it that a pass at ply n reads its targets as they were after ply n - 1.
class Batch {
 public:
  static constexpr int last_forced_ply = 2;

  Batch(const Tiling& tiling, std::span<const std::uint32_t> placements, TileBudget budget, const Workshop& workshop);

  const TileGraph& graph() const { return graph_; }
  TileStore& store() { return store_; }
  BorderMail& mail() { return mail_; }
  // In a good order for a sweep, and the own ones first.
  const std::vector<NodeIndex>& nodes_of(Color side) const { return by_side_[side]; }

  // All that it reads from the journal.
  std::vector<Journal::Key> keys() const;
  // Brings every tile to its state after this ply, unless the build must stop.
  void start(Color attacker, int ply);

  bool has_forced_pass(Color side, int ply) const;
  // Roughly what a node's pass will cost, or 0 if it needs none.
  std::uint32_t weight(NodeIndex index, int ply) const;
  // Whether changes other than those of its own pass are due.
  bool has_arrivals(NodeIndex node, int ply) const { return next_arrival_[node] <= ply || mail_.has_record(node); }

  // Unless it may commit, a pass leaves its changes to be arrivals.
  void run_whole(NodeIndex node, int ply, bool with_pass, bool may_commit);
  // Adds a record of what changes in these blocks, if anything does. Throws Interrupted if the build must stop.
  bool record_pass(NodeIndex node, int ply, Bitboard blocks, Bytes& track);
  // Ends a pass that was recorded in parts, and empties them.
  void join_parts(NodeIndex node, int ply, std::span<Bytes> parts, bool may_commit);

  bool has_open_replays() const { return open_replays_ != 0; }
  int last_change(Color side) const { return last_change_[side]; }
  int last_solved() const { return last_solved_; }  // the last change that a pass found
  std::uint64_t take_settled() { return settled_.exchange(0); }

 private:
  Role role(NodeIndex node) const { return role_of(graph_[node].id.side(), attacker_); }
  void order_white_tiles();
  void commit(NodeIndex node, Workspace& workspace, int ply, bool is_news);
  TrackReader play(NodeIndex node, int ply, ByteSpan track);
  void replay(NodeIndex node, int ply);
  void start_node(NodeIndex index, int ply);
  bool marks_all(NodeIndex node, int ply) const;
  bool just_changed(NodeIndex node, int ply) const;
  void merge(NodeIndex index, int ply, Bitboard blocks, Workspace& workspace);
  void publish(NodeIndex node, int ply, std::size_t logged, bool committed);
  void commit_arrivals(NodeIndex node, int ply);

  const Tiling& tiling_;
  Rules rules_;
  const Workshop& workshop_;
  TileGraph graph_;
  TileStore store_;
  BorderMail mail_;
  std::vector<Row> touching_planes_;
  Tile touching_;
  std::array<std::vector<NodeIndex>, 2> by_side_;
  // What the scheduler knows of each node without its state, which may be paged out.
  std::vector<std::int16_t> next_arrival_;  // the ply of its pending record or its replay's next
  std::vector<std::int16_t> next_replay_;
  std::vector<std::int16_t> saved_ahead_;  // the ply of a record that a stop in mid-ply left in the journal
  std::vector<std::int16_t> changed_at_;
  std::vector<std::uint32_t> changed_rows_;  // at that ply
  std::vector<std::vector<Stalemate>> stalemates_;
  std::atomic<std::uint64_t> settled_ = 0;
  std::atomic<std::size_t> open_replays_ = 0;
  std::array<std::atomic<int>, 2> last_change_{};
  std::atomic<int> last_solved_ = 0;
  Color attacker_ = white;
};

}  // namespace ducktb
