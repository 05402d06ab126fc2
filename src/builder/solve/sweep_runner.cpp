#include "builder/solve/sweep_runner.h"

#include <algorithm>

#include "platform/parallel.h"

namespace ducktb {
namespace {

constexpr std::size_t many_threads = 8;
constexpr std::size_t few_tasks_per_thread = 16;

// Whether a sweep of so many tasks would leave threads waiting for its end.
bool has_few_tasks_for_many_threads(std::size_t tasks) {
  return worker_count() >= many_threads && tasks <= few_tasks_per_thread * worker_count();
}

}  // namespace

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
  try {
    if (has_few_tasks_for_many_threads(busy_.size()) && batch_.store().has_room_for(busy_.size()))
      run_parts(ply, may_commit);
    else
      batch_.store().run(
          busy_, [this](NodeIndex node) { return weights_[node] != 0; },
          [&](NodeIndex node) { batch_.run_whole(node, ply, weights_[node] != 0, may_commit); });
  } catch (const Interrupted&) {  // the other ranks still wait for this one's mail
  }
  if (with_pass) batch_.mail().deliver();
}

void SweepRunner::run_parts(int ply, bool may_commit) {
  divide_sweep(busy_, weights_, worker_count(), may_split_, parts_);
  if (records_.size() < parts_.size()) {
    records_.resize(2 * parts_.size());
    parts_done_ = std::vector<std::atomic<int>>(records_.size());
  }
  tasks_.run(parts_.size(), [&](std::size_t index) {
    const PassPart& part = parts_[index];
    if (part.parts == 1) {
      batch_.run_whole(part.node, ply, weights_[part.node] != 0, may_commit);
    } else {
      batch_.record_pass(part.node, ply, part.blocks(), records_[index]);
      if (++parts_done_[part.first] < part.parts) return;
      parts_done_[part.first] = 0;
      batch_.join_parts(part.node, ply, std::span(records_).subspan(part.first, part.parts), may_commit);
    }
    batch_.store().note_change(part.node);
  });
}

}  // namespace ducktb
