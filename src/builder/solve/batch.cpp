#include "builder/solve/batch.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ducktb {
namespace {

constexpr std::size_t longest_log = 16 << 10;
constexpr int never_changed = initial_ply - 2;

Workspace& thread_workspace() {
  thread_local Workspace workspace;
  return workspace;
}

// Most tasks find it raised, and then leave its cache line shared.
void raise_to(std::atomic<int>& latest, int ply) {
  int seen = latest.load(std::memory_order_relaxed);
  while (seen < ply && !latest.compare_exchange_weak(seen, ply, std::memory_order_relaxed)) continue;
}

}  // namespace

Batch::Batch(const Tiling& tiling, std::span<const std::uint32_t> placements, TileBudget budget,
             const Workshop& workshop)
    : tiling_(tiling),
      rules_(tiling.variant().rules),
      workshop_(workshop),
      graph_(tiling, placements, workshop.team),
      store_(graph_, tiling.rows(), budget, workshop),
      mail_(graph_, workshop.team),
      touching_planes_(Tile::words_for(tiling.rows(), budget.squares)),
      touching_(touching_planes_.data(), tiling.rows(), budget.squares),
      next_arrival_(graph_.nodes().size()),
      next_replay_(graph_.nodes().size()),
      saved_ahead_(graph_.nodes().size()),
      changed_at_(graph_.nodes().size()),
      changed_rows_(graph_.nodes().size()),
      stalemates_(graph_.own_nodes()) {
  start_exit_tile(Role::attacker, touching_);
  for (NodeIndex node = 0; node < graph_.nodes().size(); ++node) by_side_[graph_[node].id.side()].push_back(node);
  if (tiling.order().outer_kings == 2) order_white_tiles();
  if (rules_ == Rules::duck)
    workshop.tasks.run_in_groups(
        graph_.own_nodes(), std::max(1, most_tile_rows / tiling.rows()),
        [&](std::size_t node) { stalemates_[node] = find_stalemates(tiling.variant(), graph_[node].shape); });
}

// Tiles that read the same targets should follow each other. The index does that for Black's moves. White's
// leave the black king where he is, up to symmetry.
void Batch::order_white_tiles() {
  const Layout& layout = tiling_.layout();
  std::array<int, 64> order{};
  for (Square square = 0; square < 64; ++square) {
    Square least = square;
    for (const Symmetry symmetry : layout.symmetries()) least = std::min(least, symmetry(square));
    order[square] = least * 64 + square;
  }
  std::vector<NodeIndex>& nodes = by_side_[white];
  std::ranges::stable_sort(nodes.begin(), std::ranges::lower_bound(nodes, graph_.own_nodes()), {}, [&](NodeIndex node) {
    return std::pair(graph_[node].id.placement, order[graph_[node].shape.men[layout.king_axis(black)].square]);
  });
}

std::vector<Journal::Key> Batch::keys() const {
  std::vector<Journal::Key> keys;
  for (const Color attacker : tiling_.attackers())
    for (const Node& node : graph_.nodes())
      keys.insert(keys.end(),
                  {workshop_.stages.successor_key(node.id, attacker), workshop_.stages.solved_key(node.id, attacker)});
  return keys;
}

void Batch::start(Color attacker, int ply) {
  attacker_ = attacker;
  open_replays_ = graph_.nodes().size();
  last_solved_ = last_change_[white] = last_change_[black] = never_changed;
  try {
    store_.start_all(attacker, [&](NodeIndex node) { start_node(node, ply); });
  } catch (const Interrupted&) {  // the ranks stop together, before the next ply
  }
}

void Batch::start_node(NodeIndex index, int ply) {
  const Node& node = graph_[index];
  NodeState& state = store_[index];
  next_replay_[index] = initial_ply;
  changed_at_[index] = never_changed;
  if (node.id.exit != 0)
    start_exit_tile(role(index), state.tile);
  else
    start_tile(tiling_.variant(), node.shape, role(index), state.tile);
  const Journal& journal = workshop_.journal;
  const Journal::Key solved = workshop_.stages.solved_key(node.id, attacker_);
  const bool earlier = node.kind == Node::Kind::earlier;
  state.replay = journal.read(earlier ? solved : workshop_.stages.successor_key(node.id, attacker_));
  replay(index, ply);
  if (earlier || node.kind == Node::Kind::exit) return;
  const Bytes saved = journal.read(solved);
  saved_ahead_[index] = static_cast<std::int16_t>(play(index, ply, saved).next_ply());
}

// Only news makes marks at the next ply.
void Batch::commit(NodeIndex node, Workspace& workspace, int ply, bool is_news) {
  Tile& tile = store_[node].tile;
  apply_changes(workspace, tile);
  if (!is_news || ply == initial_ply) return;
  if (changed_at_[node] != ply) tile.forget_changes();
  changed_at_[node] = static_cast<std::int16_t>(ply);
  raise_to(last_change_[graph_[node].id.side()], ply);
  tile.note_changes(workspace.changes);
  changed_rows_[node] = static_cast<std::uint32_t>(tile.changed_rows().size());
}

// Commits a track's records up to this ply, and returns the rest.
TrackReader Batch::play(NodeIndex node, int ply, ByteSpan track) {
  // Under dtz a pawn's step resets the count, so all that follows it is known from the start.
  const bool at_once = graph_[node].kind == Node::Kind::earlier && counts_fifty_moves(tiling_.metric()) && ply >= 0;
  Workspace& workspace = thread_workspace();
  TrackReader reader(track);
  while (reader.next_ply() <= (at_once ? no_ply - 1 : ply)) {
    const Record record = reader.next();
    decode(record, workspace.changes);
    commit(node, workspace, ply, ply == (at_once ? 0 : record.ply));
  }
  return reader;
}

void Batch::replay(NodeIndex node, int ply) {
  NodeState& state = store_[node];
  const TrackReader rest = play(node, ply, ByteSpan(state.replay).subspan(state.replayed));
  const bool at_once = counts_fifty_moves(tiling_.metric()) && rest.next_ply() != no_ply;
  const auto next = static_cast<std::int16_t>(at_once ? 0 : rest.next_ply());
  if (next == no_ply && next_replay_[node] != no_ply) --open_replays_;
  next_arrival_[node] = next_replay_[node] = next;
  state.replayed = state.replay.size() - rest.bytes_left();
  if (state.replayed <= state.replay.size() / 2) return;
  state.replay = Bytes(state.replay.begin() + static_cast<std::ptrdiff_t>(state.replayed), state.replay.end());
  state.replayed = 0;
}

// Some entries change with no change in any successor: mates and stalemates at ply 0, and under Duck rules
// those of a defender whose king can only step up to the other one, at ply 2. If that step captures and so resets
// the count, he has lost at ply 1.
bool Batch::has_forced_pass(Color side, int ply) const {
  if (rules_ == Rules::orthodox) return side != attacker_ && ply == 0;
  if (side == attacker_) return ply == 0;
  return ply == 2 || (ply == 1 && tiling_.metric() != Metric::dtm);
}

bool Batch::marks_all(NodeIndex node, int ply) const {
  return role(node) == Role::defender && has_forced_pass(~attacker_, ply) &&
         (rules_ == Rules::orthodox || graph_[node].touches_king);
}

bool Batch::just_changed(NodeIndex node, int ply) const {
  return node != TileGraph::touching && changed_at_[node] == ply - 1;
}

// A changed row marks several for the inner men, and one for an outer man. Marks share vectors, and measured times
// grow as their square root.
std::uint32_t Batch::weight(NodeIndex index, int ply) const {
  if (index >= graph_.own_nodes()) return 0;
  const Node& node = graph_[index];
  const auto news = [&](NodeIndex target) { return just_changed(target, ply) ? changed_rows_[target] : 0; };
  std::size_t marks = 6 * news(node.across) + (ply == 0 ? stalemates_[index].size() : 0);
  for (const NodeIndex target : graph_.targets(node)) marks += news(target);
  if (ply <= last_forced_ply && marks_all(index, ply)) marks += std::size_t{6} * tiling_.rows();
  return static_cast<std::uint32_t>(4 * std::sqrt(static_cast<float>(marks)));
}

void Batch::merge(NodeIndex index, int ply, Bitboard blocks, Workspace& workspace) {
  const Node& node = graph_[index];
  __builtin_prefetch(store_[index].log.data() + store_[index].log.size());
  thread_local std::vector<BoundLink> links;
  links.clear();
  for (std::size_t link = 0; link < node.links; ++link) {
    const NodeIndex target = graph_.targets(node)[link];
    // With the kings touching, the side to move has won at ply 1 and never loses.
    if (target == TileGraph::touching && (role(index) == Role::attacker || ply > 1)) continue;
    links.push_back({&graph_.moves(node)[link], target == TileGraph::touching ? &touching_ : &store_[target].tile,
                     just_changed(target, ply)});
  }
  run_pass(
      {tiling_.variant(), tiling_.inner_men(), node.shape, role(index), store_[index].tile, store_[node.across].tile,
       just_changed(node.across, ply), links, stalemates_[index], ply, marks_all(index, ply), blocks},
      workspace);
}

bool Batch::record_pass(NodeIndex node, int ply, Bitboard blocks, Bytes& track) {
  workshop_.heed_stop();
  Workspace& workspace = thread_workspace();
  merge(node, ply, blocks, workspace);
  if (workspace.changes.empty()) return false;
  settled_.fetch_add(record_changes(workspace, ply, role(node), rules_, track), std::memory_order_relaxed);
  return true;
}

// Takes the end of a node's log, from `logged` on, as what its pass has found.
void Batch::publish(NodeIndex node, int ply, std::size_t logged, bool committed) {
  NodeState& state = store_[node];
  const ByteSpan records = ByteSpan(state.log).subspan(logged);
  mail_.post(node, records);
  raise_to(last_solved_, ply);
  if (!committed) {
    state.pending.assign(records.begin(), records.end());
    next_arrival_[node] = static_cast<std::int16_t>(ply);
  }
  if (saved_ahead_[node] == ply) state.log.resize(logged);
  if (state.log.size() >= longest_log) store_.flush_log(node);
}

void Batch::commit_arrivals(NodeIndex node, int ply) {
  if (!has_arrivals(node, ply)) return;
  play(node, ply, std::exchange(store_[node].pending, {}));
  if (mail_.has_record(node)) play(node, ply, mail_.take_record(node));
  next_arrival_[node] = next_replay_[node];
  if (next_replay_[node] <= ply) replay(node, ply);
}

void Batch::run_whole(NodeIndex node, int ply, bool with_pass, bool may_commit) {
  Bytes& log = store_[node].log;
  const std::size_t logged = log.size();
  if (with_pass && record_pass(node, ply, all_squares, log)) {
    if (may_commit) commit(node, thread_workspace(), ply, true);
    publish(node, ply, logged, may_commit);
  }
  if (may_commit) commit_arrivals(node, ply);
}

void Batch::join_parts(NodeIndex node, int ply, std::span<Bytes> parts, bool may_commit) {
  Bytes& log = store_[node].log;
  const std::size_t logged = log.size();
  for (Bytes& part : parts) {
    log.insert(log.end(), part.begin(), part.end());
    part = Bytes();
  }
  if (log.size() != logged) publish(node, ply, logged, false);
  if (may_commit) commit_arrivals(node, ply);
}

}  // namespace ducktb
