#include "builder/solve/wave_runner.h"

#include <algorithm>
#include <utility>

#include "platform/parallel.h"

namespace ducktb {
namespace {

// A stop or a checkpoint waits for so many, and the last run of them may be idle.
constexpr int plies_between_pauses = 32;

}  // namespace

int WaveRunner::play(int first_ply, int limit) {
  const int plies = std::min(plies_between_pauses, limit - first_ply + 1);
  const auto begin_step = [&](const Waves::Step& step) { return begin(step.node, first_ply + step.wave); };
  const auto run_part = [&](const Waves::Step& step) {
    batch_.record_pass(step.node, first_ply + step.wave, blocks_of_part(step.part, step.parts),
                       records_[step.node][step.part]);
  };
  const auto join = [&](const Waves::Step& step) {
    batch_.join_parts(step.node, first_ply + step.wave, records_[step.node], true);
  };
  tasks_.run_waves(waves_, batch_.nodes_of(batch_.side_in_turn(first_ply)), plies, {begin_step, run_part, join});
  return first_ply + plies - 1;
}

int WaveRunner::begin(NodeIndex node, int ply) {
  const std::uint32_t weight = batch_.weight(node, ply);
  const std::uint32_t growth = weight - std::exchange(weights_[node], weight);
  std::atomic<std::uint32_t>& total = side_weights_[batch_.side_in_turn(ply)];
  if (growth != 0) total.fetch_add(growth, std::memory_order_relaxed);
  const int parts = weight == 0 ? 1 : parts_of_pass(weight, total.load(std::memory_order_relaxed), worker_count());
  if (parts > 1) return parts;
  batch_.run_whole(node, ply, weight != 0, true);
  return 0;
}

}  // namespace ducktb
