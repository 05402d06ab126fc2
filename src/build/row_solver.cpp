#include "build/row_solver.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "build/border_mail.h"
#include "build/parallel.h"
#include "build/sweep_shares.h"

namespace ducktb {
namespace {

constexpr std::size_t longest_log = 16 << 10;
constexpr std::size_t many_threads = 8;
constexpr std::size_t few_tasks_per_thread = 16;
constexpr int last_forced_ply = 2;
constexpr int never_changed = initial_ply - 2;

Workspace& thread_workspace() {
  thread_local Workspace workspace;
  return workspace;
}

// Most tasks find it raised, and then leave its cache line shared.
void raise_flag(std::atomic<bool>& flag) {
  if (!flag.load(std::memory_order_relaxed)) flag.store(true, std::memory_order_relaxed);
}

// The passes over one batch. The pass at ply n must see the other side as it was after ply n - 1.
class BatchSolver {
 public:
  BatchSolver(const Tiling& tiling, std::span<const std::uint32_t> placements, TileBudget budget, SavedWork& work)
      : tiling_(tiling),
        rules_(tiling.variant().rules),
        work_(work),
        graph_(tiling, placements, work.team()),
        store_(graph_, tiling.rows(), budget, work),
        mail_(graph_, work.team()),
        touching_planes_(Tile::words_for(tiling.rows(), budget.squares)),
        touching_(touching_planes_.data(), tiling.rows(), budget.squares),
        next_arrival_(graph_.nodes().size()),
        next_feed_(graph_.nodes().size()),
        changed_at_(graph_.nodes().size()),
        changed_rows_(graph_.nodes().size()),
        weights_(graph_.nodes().size()),
        stalemates_(graph_.own_nodes()) {
    start_exit_tile(Role::attacker, touching_);
    store_.flush_log = [this](NodeIndex node) { flush_log(node); };
    for (NodeIndex node = 0; node < graph_.nodes().size(); ++node) by_side_[graph_[node].id.side()].push_back(node);
    order_white_tiles();
    if (rules_ == Rules::duck)
      work.tasks().run_in_groups(
          graph_.own_nodes(), std::max(1, most_tile_rows / tiling.rows()),
          [&](std::size_t node) { stalemates_[node] = find_stalemates(tiling.variant(), graph_[node].shape); });
  }

  // Finds the attacker's wins, and so the other side's losses.
  void solve(Color attacker, const std::function<void(std::uint64_t)>& after_ply) {
    attacker_ = attacker;
    Milestone& milestone = work_.milestone();
    ply_ = milestone.ply;
    open_feeds_ = graph_.nodes().size();
    store_.start_all([this](NodeIndex node) { start(node); });
    const int last_ply = tiling_.metric() == Metric::dtz ? fifty_move_plies : no_ply;
    for (Outlook outlook = look_ahead(); outlook.unfinished && ply_ < last_ply;) {
      if (++ply_ > Score::max_plies) throw Error(fmt::format("a win takes more than {} plies", Score::max_plies));
      play_ply(outlook);
      outlook = look_ahead();
      milestone.ply = ply_;
      if (outlook.solved) milestone.deepest = std::max(milestone.deepest, ply_);
      after_ply(settled_.exchange(0));
      work_.pause_point([this] { flush_logs(); });
    }
    flush_logs();
    store_.drop_all();
  }

  // Ends the batch. Returns the bytes that it paged out.
  std::uint64_t finish() {
    store_.release_planes();
    return store_.paged_bytes();
  }

 private:
  struct Part {
    Bytes record;
    std::atomic<int> done = 0;  // the first counts for all of its node's
  };

  struct Outlook {
    std::array<bool, 2> has_pass;
    bool solved;
    bool unfinished;
  };

  Role role(NodeIndex node) const { return role_of(graph_[node].id.side(), attacker_); }

  std::span<NodeIndex> own_nodes(Color side) {
    std::vector<NodeIndex>& nodes = by_side_[side];
    return {nodes.begin(),
            std::ranges::partition_point(nodes, [this](NodeIndex node) { return node < graph_.own_nodes(); })};
  }

  // Tiles that read the same targets should follow each other. The index does that for Black's moves. White's
  // leave the black king where he is, up to symmetry.
  void order_white_tiles() {
    const Layout& layout = tiling_.layout();
    std::array<int, 64> order{};
    for (Square square = 0; square < 64; ++square) {
      Square least = square;
      for (const Symmetry symmetry : layout.symmetries()) least = std::min(least, symmetry(square));
      order[square] = least * 64 + square;
    }
    std::ranges::stable_sort(own_nodes(white), {}, [&](NodeIndex node) {
      return std::pair(graph_[node].id.placement, order[graph_[node].shape.men[layout.king_axis(black)].square]);
    });
  }

  void commit(NodeIndex node, Workspace& workspace, int ply) {
    Tile& tile = store_[node].tile;
    apply_changes(workspace, tile);
    if (ply != ply_ || ply == initial_ply) return;
    if (changed_at_[node] != ply) tile.forget_changes();
    changed_at_[node] = static_cast<std::int16_t>(ply);
    raise_flag(changed_[graph_[node].id.side()]);
    tile.note_changes(workspace.changes);
    changed_rows_[node] = static_cast<std::uint32_t>(tile.changed_rows().size());
  }

  // Commits a track's records up to this ply, and returns the rest.
  TrackReader play(NodeIndex node, ByteSpan track) {
    // Under dtz a pawn's step resets the count, so all that follows it is known from the start.
    const bool at_once = graph_[node].kind == Node::Kind::earlier && tiling_.metric() == Metric::dtz && ply_ >= 0;
    Workspace& workspace = thread_workspace();
    TrackReader reader(track);
    while (reader.next_ply() <= (at_once ? no_ply - 1 : ply_)) {
      const Record record = reader.next();
      decode(record, workspace.changes);
      commit(node, workspace, at_once ? 0 : record.ply);
    }
    return reader;
  }

  void feed(NodeIndex node) {
    NodeState& state = store_[node];
    const TrackReader rest = play(node, ByteSpan(state.feed).subspan(state.fed));
    const bool at_once = tiling_.metric() == Metric::dtz && rest.next_ply() != no_ply;
    const auto next = static_cast<std::int16_t>(at_once ? 0 : rest.next_ply());
    if (next == no_ply && next_feed_[node] != no_ply) --open_feeds_;
    next_arrival_[node] = next_feed_[node] = next;
    state.fed = state.feed.size() - rest.bytes_left();
    if (state.fed <= state.feed.size() / 2) return;
    state.feed = Bytes(state.feed.begin() + static_cast<std::ptrdiff_t>(state.fed), state.feed.end());
    state.fed = 0;
  }

  void start(NodeIndex index) {
    const Node& node = graph_[index];
    NodeState& state = store_[index];
    next_feed_[index] = initial_ply;
    changed_at_[index] = never_changed;
    if (node.id.exit != 0)
      start_exit_tile(role(index), state.tile);
    else
      start_tile(tiling_.variant(), node.shape, role(index), state.tile);
    const Journal& journal = work_.journal();
    const bool earlier = node.kind == Node::Kind::earlier;
    state.feed = journal.read(earlier ? solved_key(node.id, attacker_) : given_key(node.id, attacker_));
    feed(index);
    if (ply_ != initial_ply && !earlier) play(index, journal.read(solved_key(node.id, attacker_)));
  }

  // Some entries change with no change in any successor: mates and stalemates at ply 0, and under Duck rules
  // those of a defender whose king can only step up to the other one, at ply 2. If that step captures and so resets
  // the count, he has lost at ply 1.
  bool has_forced_pass(Color side, int ply) const {
    if (rules_ == Rules::orthodox) return side != attacker_ && ply == 0;
    if (side == attacker_) return ply == 0;
    return ply == 2 || (ply == 1 && tiling_.metric() != Metric::dtm);
  }

  bool marks_all(NodeIndex node) const {
    return role(node) == Role::defender && has_forced_pass(~attacker_, ply_) &&
           (rules_ == Rules::orthodox || graph_[node].touches_king);
  }

  bool just_changed(NodeIndex node) const { return node != TileGraph::touching && changed_at_[node] == ply_ - 1; }

  // Roughly what a node's pass will cost, or 0 if it needs none. A changed row marks several for the inner men, and
  // one for an outer man. Marks share vectors, and measured times grow as their square root.
  std::uint32_t weight(NodeIndex index) const {
    const Node& node = graph_[index];
    const auto news = [this](NodeIndex target) { return just_changed(target) ? changed_rows_[target] : 0; };
    std::size_t marks = 6 * news(node.across) + (ply_ == 0 ? stalemates_[index].size() : 0);
    for (const NodeIndex target : graph_.targets(node)) marks += news(target);
    if (ply_ <= last_forced_ply && marks_all(index)) marks += std::size_t{6} * tiling_.rows();
    return static_cast<std::uint32_t>(4 * std::sqrt(static_cast<float>(marks)));
  }

  void merge(NodeIndex index, Bitboard blocks, Workspace& workspace) {
    const Node& node = graph_[index];
    __builtin_prefetch(store_[index].log.data() + store_[index].log.size());
    thread_local std::vector<Edge> edges;
    edges.clear();
    for (std::size_t arc = 0; arc < node.arcs; ++arc) {
      const NodeIndex target = graph_.targets(node)[arc];
      // With the kings touching, the side to move has won at ply 1 and never loses.
      if (target == TileGraph::touching && (role(index) == Role::attacker || ply_ > 1)) continue;
      edges.push_back({&graph_.moves(node)[arc], target == TileGraph::touching ? &touching_ : &store_[target].tile,
                       just_changed(target)});
    }
    run_pass(
        {tiling_.variant(), tiling_.inner_men(), node.shape, role(index), store_[index].tile, store_[node.across].tile,
         just_changed(node.across), edges, stalemates_[index], ply_, marks_all(index), blocks},
        workspace);
  }

  // Returns whether anything changes.
  bool record_pass(NodeIndex node, Bitboard blocks, Bytes& track) {
    Workspace& workspace = thread_workspace();
    merge(node, blocks, workspace);
    if (workspace.changes.empty()) return false;
    settled_.fetch_add(record_changes(workspace, ply_, role(node), rules_, track), std::memory_order_relaxed);
    return true;
  }

  // Takes the end of a node's log, from `logged` on, as what its pass has found.
  void publish(NodeIndex node, std::size_t logged, bool committed) {
    NodeState& state = store_[node];
    const ByteSpan records = ByteSpan(state.log).subspan(logged);
    mail_.post(node, records);
    raise_flag(solved_);
    if (!committed) {
      state.pending.assign(records.begin(), records.end());
      next_arrival_[node] = static_cast<std::int16_t>(ply_);
    }
    if (state.log.size() >= longest_log) flush_log(node);
  }

  bool has_arrivals(NodeIndex node) const { return next_arrival_[node] <= ply_ || mail_.has_record(node); }

  void commit_arrivals(NodeIndex node) {
    if (!has_arrivals(node)) return;
    play(node, std::exchange(store_[node].pending, {}));
    if (mail_.has_record(node)) play(node, mail_.take_record(node));
    next_arrival_[node] = next_feed_[node];
    if (next_feed_[node] <= ply_) feed(node);
  }

  void run_whole(NodeIndex node, bool may_commit) {
    Bytes& log = store_[node].log;
    const std::size_t logged = log.size();
    if (weights_[node] != 0 && record_pass(node, all_squares, log)) {
      if (may_commit) commit(node, thread_workspace(), ply_);
      publish(node, logged, may_commit);
    }
    if (may_commit) commit_arrivals(node);
  }

  // The part that ends last commits them all.
  void run_part(const Share& share, bool may_commit) {
    const std::span parts = std::span(parts_).subspan(share.first, share.parts);
    record_pass(share.node, share.blocks(), parts[share.part].record);
    if (++parts[0].done < share.parts) return;
    parts[0].done = 0;
    Bytes& log = store_[share.node].log;
    const std::size_t logged = log.size();
    for (Part& part : parts) {
      log.insert(log.end(), part.record.begin(), part.record.end());
      part.record = Bytes();
    }
    if (log.size() != logged) publish(share.node, logged, false);
    if (may_commit) commit_arrivals(share.node);
    store_.note_change(share.node);
  }

  void run_shares(bool may_commit) {
    share_out(busy_, weights_, worker_count(), tiling_.rows() == most_tile_rows, shares_);
    if (parts_.size() < shares_.size()) parts_ = std::vector<Part>(2 * shares_.size());
    work_.tasks().run(shares_.size(), [&](std::size_t index) {
      const Share& share = shares_[index];
      if (share.parts > 1) return run_part(share, may_commit);
      run_whole(share.node, may_commit);
      store_.note_change(share.node);
    });
  }

  void sweep(Color side, bool with_pass, bool may_commit) {
    const std::vector<NodeIndex>& nodes = by_side_[side];
    // It is worth waking other threads for a few microseconds' work only if there are many.
    const std::size_t least_group = !with_pass ? 2048 : worker_count() < many_threads ? 512 : 16;
    work_.tasks().select(nodes, std::max(least_group, nodes.size() / worker_count() + 1), busy_, [&](NodeIndex node) {
      weights_[node] = with_pass && node < graph_.own_nodes() ? weight(node) : 0;
      return weights_[node] != 0 || (may_commit && has_arrivals(node));
    });
    // With few threads, or many tasks for each, the order of the index is better: neighbours share their targets.
    if (worker_count() >= many_threads && busy_.size() <= few_tasks_per_thread * worker_count() &&
        store_.has_room_for(busy_.size()))
      run_shares(may_commit);
    else
      store_.run(
          busy_, [this](NodeIndex node) { return weights_[node] != 0; },
          [&](NodeIndex node) { run_whole(node, may_commit); });
    if (with_pass) mail_.deliver();
  }

  // Mostly the sides take turns, and a tile's changes are committed while it is still in the cache.
  void play_ply(const Outlook& outlook) {
    for (const Color side : {white, black})
      if (outlook.has_pass[side]) sweep(side, true, side == black || !outlook.has_pass[black]);
    for (const Color side : {white, black}) sweep(side, false, true);
    mail_.clear();
  }

  Outlook look_ahead() {
    std::vector<std::int64_t> seen{0, 0, static_cast<int>(solved_.exchange(false)),
                                   static_cast<int>(open_feeds_ != 0 || ply_ < last_forced_ply)};
    for (const Color side : {white, black}) {
      const bool changed = changed_[side].exchange(false);
      seen[~side] = static_cast<int>(changed || has_forced_pass(~side, ply_ + 1));
      seen[3] |= static_cast<int>(changed);
    }
    seen = work_.team().maxima(seen);
    return {{seen[white] != 0, seen[black] != 0}, seen[2] != 0, seen[3] != 0};
  }

  void flush_log(NodeIndex node) {
    Bytes& log = store_[node].log;
    if (!log.empty()) work_.journal().append(solved_key(graph_[node].id, attacker_), log);
    log = Bytes();
  }

  void flush_logs() {
    work_.tasks().run(graph_.own_nodes(), [this](std::size_t node) { flush_log(node); });
  }

  const Tiling& tiling_;
  Rules rules_;
  SavedWork& work_;
  TileGraph graph_;
  TileStore store_;
  BorderMail mail_;
  std::vector<Row> touching_planes_;
  Tile touching_;
  std::array<std::vector<NodeIndex>, 2> by_side_;
  // What the scheduler knows of each node without its state, which may be paged out.
  std::vector<std::int16_t> next_arrival_;  // the ply of its pending record or its feed's next
  std::vector<std::int16_t> next_feed_;
  std::vector<std::int16_t> changed_at_;
  std::vector<std::uint32_t> changed_rows_;  // at that ply
  std::vector<std::uint32_t> weights_;       // in the sweep that runs
  std::vector<std::vector<Stalemate>> stalemates_;
  std::vector<NodeIndex> busy_;
  std::vector<Share> shares_;
  std::vector<Part> parts_;  // one for each share
  std::atomic<std::uint64_t> settled_ = 0;
  std::atomic<std::size_t> open_feeds_ = 0;
  std::array<std::atomic<bool>, 2> changed_{};  // at this ply, by side
  std::atomic<bool> solved_ = false;            // whether a pass found those changes
  Color attacker_ = white;
  int ply_ = initial_ply;
};

}  // namespace

std::uint64_t solve_by_rows(const Tiling& tiling, TileBudget budget, SavedWork& work) {
  const std::vector<std::vector<std::uint32_t>> batches = tiling.batches();
  Milestone& milestone = work.milestone();
  std::uint64_t paged = 0;
  std::uint64_t settled = 0;
  while (milestone.done < 2 * batches.size()) {
    BatchSolver solver(tiling, batches[milestone.done / 2], budget, work);
    do {
      solver.solve(milestone.done % 2 == 0 ? white : black,
                   [&](std::uint64_t changes) { work.report(milestone.done, 2 * batches.size(), settled += changes); });
      milestone.ply = initial_ply;
    } while (++milestone.done % 2 != 0);
    paged += solver.finish();
    work.share();
  }
  return paged;
}

}  // namespace ducktb
