#include "kernels/pass/move_plan.h"

#include <algorithm>

namespace ducktb {
namespace {

Hop hop_of(const PieceType& type, Color color, std::size_t ray, int distance) {
  Hop hop{};
  hop.must_be_empty.fill(all_squares);
  hop.delta = type.rays(color)[ray].hop.delta() * distance;
  for (Square from = 0; from < 64; ++from) {
    for (const Step& step : type.steps_from(color, from)) {
      if (step.ray != ray || step.hops != distance) continue;
      hop.from |= bit(from);
      hop.to[from] = step.to;
      hop.ray = step.ray;
      hop.group = step.group;
      hop.passes_none = step.path == 0 ? all_squares : 0;
      hop.passes_one_at_most = more_than_one(step.path) ? 0 : all_squares;
      hop.need_not_capture = step.mode == Mode::capture_only ? 0 : all_squares;
      hop.blockers[from] = step.path | bit(step.to);
      hop.must_be_empty[from] = step.mode == Mode::move_only ? hop.blockers[from] : step.path;
    }
  }
  return hop;
}

void add_step(const Step& step, std::vector<StepLayer>& layers) {
  const auto is_free = [&](const StepLayer& layer) { return !contains(layer.targets[step.from], step.to); };
  const auto found = std::ranges::find_if(layers, is_free);
  StepLayer& layer = found != layers.end() ? *found : layers.emplace_back();
  const Bitboard blockers = step.path | bit(step.to);
  layer.targets[step.from] |= bit(step.to);
  if (step.mode == Mode::capture_only) layer.capture_only[step.from] |= bit(step.to);
  for (const Square square : SquaresOf(step.mode == Mode::move_only ? blockers : step.path))
    layer.barred[square][step.from] |= bit(step.to);
  layer.blockers[step.from][step.to] = blockers;
}

}  // namespace

MovePlan::MovePlan(const PieceType& type, Color color) : piece(&type), paths_to(64) {
  for (BySquare& paths : paths_to) paths.fill(all_squares);
  for (Square from = 0; from < 64; ++from) {
    most_steps = std::max(most_steps, type.steps_from(color, from).size());
    for (const Step& step : type.steps_from(color, from)) {
      add_step(step, layers);
      paths_to[step.to][from] &= step.path;
    }
  }
  int last_group = -1;
  for (std::size_t index = 0; index < type.rays(color).size(); ++index) {
    const Ray& ray = type.rays(color)[index];
    RayPlan plan{static_cast<int>(hops.size()), 0, ray.hop.delta(), 0, 0, ray.mode, {}, true};
    for (Hop hop = hop_of(type, color, index, 1); hop.from != 0; hop = hop_of(type, color, index, plan.hops + 1)) {
      hops.push_back(hop);
      ++plan.hops;
    }
    if (plan.hops == 0) continue;
    plan.distance = std::abs(plan.delta);
    plan.from = hops[plan.first_hop].from;
    for (const Offset& passed : ray.lame) plan.lame_deltas.push_back(passed.delta());
    if (ray.group == last_group) rays.back().ends_group = false;
    last_group = ray.group;
    rays.push_back(std::move(plan));
  }
  for (int rank = 0; rank < 8; ++rank)
    for (std::uint32_t index = 0; index < hops.size(); ++index)
      if ((hops[index].from >> 8 * rank & 0xff) != 0)
        hops_by_rank[rank].push_back({hops[index].must_be_empty.data(), hops[index].delta, index});
}

}  // namespace ducktb
