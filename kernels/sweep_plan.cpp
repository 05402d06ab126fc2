#include "kernels/sweep_plan.h"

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
      hop.blockers[from] = step.path | bit(step.to);
      hop.must_be_empty[from] = step.mode == Mode::move_only ? hop.blockers[from] : step.path;
    }
  }
  return hop;
}

}  // namespace

SweepPlan::SweepPlan(const PieceType& type, Color color) : piece(&type) {
  int last_group = -1;
  for (std::size_t index = 0; index < type.rays(color).size(); ++index) {
    const Ray& ray = type.rays(color)[index];
    RaySweep sweep{static_cast<int>(hops.size()), 0, ray.hop.delta(), 0, ray.mode, {}, true};
    for (Hop hop = hop_of(type, color, index, 1); hop.from != 0; hop = hop_of(type, color, index, sweep.hops + 1)) {
      hops.push_back(hop);
      ++sweep.hops;
    }
    if (sweep.hops == 0) continue;
    sweep.from = hops[sweep.first_hop].from;
    for (const Offset& passed : ray.lame) sweep.lame_deltas.push_back(passed.delta());
    if (ray.group == last_group) rays.back().ends_group = false;
    last_group = ray.group;
    rays.push_back(std::move(sweep));
  }
}

}  // namespace ducktb
