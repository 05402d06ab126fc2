#include "builder/solve/sweep_runner.h"

#include <algorithm>

#include "platform/parallel.h"

namespace ducktb {
namespace {

constexpr std::size_t many_threads = 8;
constexpr std::size_t few_tasks_per_thread = 16;

}  // namespace

bool has_few_tasks_for_many_threads(std::size_t tasks) {
  return worker_count() >= many_threads && tasks <= few_tasks_per_thread * worker_count();
}

// Mostly the sides take turns, and a tile's changes are committed while it is still in the cache.
void SweepRunner::play(int ply, std::array<bool, 2> has_pass) {
  for (const Color side : {white, black})
    if (has_pass[side]) sweep(ply, side, true, side == black || !has_pass[black]);
  for (const Color side : {white, black}) sweep(ply, side, false, true);
  batch_.mail().clear();
}

void SweepRunner::sweep(int ply, Color side, bool with_pass, bool may_commit) {
  const std::vector<NodeIndex>& nodes = batch_.nodes_of(side);
  // It is worth waking other threads for a few microseconds' work only if there are many.
  const std::size_t least_group = !with_pass ? 2048 : worker_count() < many_threads ? 512 : 16;
  tasks_.select(nodes, std::max(least_group, nodes.size() / worker_count() + 1), busy_, [&](NodeIndex node) {
    weights_[node] = with_pass ? batch_.weight(node, ply) : 0;
    return weights_[node] != 0 || (may_commit && batch_.has_arrivals(node, ply));
  });
  // With few threads, or many tasks for each, the order of the index is better: neighbours share their targets.
  if (has_few_tasks_for_many_threads(busy_.size()) && batch_.store().has_room_for(busy_.size()))
    run_shares(ply, may_commit);
  else
    batch_.store().run(
        busy_, [this](NodeIndex node) { return weights_[node] != 0; },
        [&](NodeIndex node) { batch_.run_whole(node, ply, weights_[node] != 0, may_commit); });
  if (with_pass) batch_.mail().deliver();
}

void SweepRunner::run_shares(int ply, bool may_commit) {
  share_out(busy_, weights_, worker_count(), may_split_, shares_);
  if (records_.size() < shares_.size()) {
    records_.resize(2 * shares_.size());
    parts_done_ = std::vector<std::atomic<int>>(records_.size());
  }
  tasks_.run(shares_.size(), [&](std::size_t index) {
    const Share& share = shares_[index];
    if (share.parts == 1) {
      batch_.run_whole(share.node, ply, weights_[share.node] != 0, may_commit);
    } else {
      batch_.record_pass(share.node, ply, share.blocks(), records_[index]);
      if (++parts_done_[share.first] < share.parts) return;
      parts_done_[share.first] = 0;
      batch_.join_parts(share.node, ply, std::span(records_).subspan(share.first, share.parts), may_commit);
    }
    batch_.store().note_change(share.node);
  });
}

}  // namespace ducktb
