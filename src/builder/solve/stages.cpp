#include "builder/solve/stages.h"

#include <algorithm>
#include <functional>
#include <map>

namespace ducktb {
namespace {

constexpr std::uint32_t no_stage = ~std::uint32_t{0};
constexpr std::uint32_t most_ranks_in_a_step = 2;
// A pawn that promotes takes as long to set up as so many placements without one.
constexpr double placements_a_promotion = 20;

std::vector<std::vector<std::uint32_t>> placements_by_advance(const Layout& layout) {
  std::map<int, std::vector<std::uint32_t>, std::greater<>> by_advance;
  for (std::uint32_t placement = 0; placement < layout.placements().size(); ++placement) {
    int advance = 0;
    for (int pawn = 0; pawn < layout.pawns(); ++pawn)
      advance += relative_rank(layout.axes()[pawn].color, layout.placements()[placement][pawn]);
    by_advance[advance].push_back(placement);
  }
  std::vector<std::vector<std::uint32_t>> levels;
  levels.reserve(by_advance.size());
  for (auto& [advance, placements] : by_advance) levels.push_back(std::move(placements));
  return levels;
}

}  // namespace

// The placements that promote to the same chunks are equally advanced, and so share a stage. A lone pawn of a large
// table then goes back one file at a time, which keeps few tracks.
Stages::Stages(const Tiling& tiling) : tiling_(tiling), stage_of_(tiling.layout().placements().size(), no_stage) {
  const Layout& layout = tiling.layout();
  for (const Axis& pawn : layout.axes().first(layout.pawns())) has_pawn_[pawn.color] = true;
  const std::vector<std::vector<std::uint32_t>> levels = placements_by_advance(layout);
  if (layout.pawns() == 1 && tiling.placements_per_batch() == 1) {
    add_stage(levels.front());
    for (std::size_t level = levels.size(); level-- > 0;)
      for (const std::uint32_t placement : levels[level]) add_with_its_steps(placement);
    return;
  }
  for (const std::vector<std::uint32_t>& level : levels) add_stage(level);
  for (std::uint32_t& reader : last_reader_) reader = std::min(reader + most_ranks_in_a_step, size() - 1);
}

void Stages::add_stage(std::vector<std::uint32_t> placements) {
  for (const std::uint32_t placement : placements) stage_of_[placement] = size();
  last_reader_.push_back(size());
  placements_.push_back(std::move(placements));
}

std::vector<std::uint32_t> Stages::steps_from(std::uint32_t placement) const {
  const Layout& layout = tiling_.layout();
  const Axis pawn = layout.axes()[0];
  std::vector<std::uint32_t> targets;
  for (const Step& step : tiling_.variant().pieces[pawn.kind].steps_from(pawn.color, layout.placements()[placement][0]))
    if (step.mode != Mode::capture_only)
      targets.push_back(static_cast<std::uint32_t>(layout.placements().find({step.to}).placement));
  return targets;
}

void Stages::add_with_its_steps(std::uint32_t placement) {
  if (stage_of_[placement] != no_stage) return;
  const std::vector<std::uint32_t> targets = steps_from(placement);
  for (const std::uint32_t target : targets) add_with_its_steps(target);
  for (const std::uint32_t target : targets) last_reader_[stage_of_[target]] = size();
  add_stage({placement});
}

std::vector<std::span<const std::uint32_t>> Stages::batches(std::uint32_t stage) const {
  std::vector<std::span<const std::uint32_t>> batches;
  for (auto rest = placements(stage); !rest.empty(); rest = rest.subspan(batches.back().size()))
    batches.push_back(rest.first(std::min<std::size_t>(rest.size(), tiling_.placements_per_batch())));
  return batches;
}

double Stages::weighted_part_before(std::uint32_t stage, double promotion_weight) const {
  const Layout& layout = tiling_.layout();
  double before = 0;
  double all = 0;
  for (std::uint32_t placement = 0; placement < stage_of_.size(); ++placement) {
    double weight = 1;
    for (int pawn = 0; pawn < layout.pawns(); ++pawn)
      if (relative_rank(layout.axes()[pawn].color, layout.placements()[placement][pawn]) == 6)
        weight += promotion_weight;
    all += weight;
    if (stage_of_[placement] < stage) before += weight;
  }
  return before / all;
}

double Stages::set_up_before(std::uint32_t stage) const { return weighted_part_before(stage, placements_a_promotion); }

Journal::Key Stages::successor_key(TileId id, Color attacker) const {
  return {volume_of(stage_of_[id.placement], false), std::uint64_t{attacker} << 61 | id.number()};
}

Journal::Key Stages::solved_key(TileId id, Color attacker) const {
  return {volume_of(stage_of_[id.placement], has_pawn_[~id.to_move]),
          std::uint64_t{1} << 62 | successor_key(id, attacker).number};
}

std::vector<Journal::Volume> Stages::volumes_ending_with(std::uint32_t stage) const {
  std::vector<Journal::Volume> volumes{volume_of(stage, false)};
  for (std::uint32_t earlier = 0; earlier <= stage; ++earlier)
    if (last_reader_[earlier] == stage) volumes.push_back(volume_of(earlier, true));
  return volumes;
}

}  // namespace ducktb
