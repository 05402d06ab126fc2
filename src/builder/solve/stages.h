#pragma once

#include <vector>

#include "builder/solve/tiling.h"
#include "io/scratch/journal.h"

namespace ducktb {

// Pawns never step back, so their placements are set up, solved and compressed in stages, the most advanced first.
// No pawn move leads from a placement to another of its stage. Stages do not depend on threads or memory.
class Stages {
 public:
  // The journal's volumes that hold no tracks.
  static constexpr Journal::Volume receipts = 0;
  static constexpr Journal::Volume spool = 1;

  explicit Stages(const Tiling& tiling);

  std::uint32_t size() const { return static_cast<std::uint32_t>(placements_.size()); }
  std::span<const std::uint32_t> placements(std::uint32_t stage) const { return placements_[stage]; }
  // The placements that are in memory together.
  std::vector<std::span<const std::uint32_t>> batches(std::uint32_t stage) const;
  // The part of the table that comes before this stage, and the part of its set-up, which promotions make uneven.
  double part_before(std::uint32_t stage) const { return weighted_part_before(stage, 0); }
  double set_up_before(std::uint32_t stage) const;

  // What smaller tables say about a tile's captures and exits, and what the passes found.
  Journal::Key successor_key(TileId id, Color attacker) const;
  Journal::Key solved_key(TileId id, Color attacker) const;
  // The tracks that nothing after this stage reads.
  std::vector<Journal::Volume> volumes_ending_with(std::uint32_t stage) const;

 private:
  // A stage has a volume for the tracks that pawn steps lead to, and one for the rest.
  static Journal::Volume volume_of(std::uint32_t stage, bool is_stepped_into) {
    return spool + 1 + 2 * stage + static_cast<Journal::Volume>(is_stepped_into);
  }
  double weighted_part_before(std::uint32_t stage, double promotion_weight) const;
  std::vector<std::uint32_t> steps_from(std::uint32_t placement) const;
  void add_stage(std::vector<std::uint32_t> placements);
  void add_with_its_steps(std::uint32_t placement);

  const Tiling& tiling_;
  std::array<bool, 2> has_pawn_{};
  std::vector<std::vector<std::uint32_t>> placements_;
  std::vector<std::uint32_t> stage_of_;
  std::vector<std::uint32_t> last_reader_;
};

}  // namespace ducktb
