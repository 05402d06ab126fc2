#pragma once

#include <vector>

#include "io/scratch/journal.h"
#include "kernels/pass/row_kernel.h"
#include "table/layout.h"

namespace ducktb {

struct TileId {
  std::uint32_t placement = 0;
  std::uint32_t tile = 0;  // within the placement
  Color to_move = white;
  std::uint8_t en_passant = 0;  // if not 0, the double step that the mover may take en passant
  std::uint8_t exit = 0;        // if not 0, it stands for the targets of this exit from that tile

  Color side() const { return exit == 0 ? to_move : ~to_move; }
  std::uint64_t number() const {
    return std::uint64_t{to_move} << 60 | std::uint64_t{en_passant} << 56 | std::uint64_t{exit} << 51 |
           std::uint64_t{placement} << 24 | tile;
  }
};

// What smaller tables say about a tile's captures and exits, and what the passes found.
inline Journal::Key successor_key(TileId id, Color attacker) { return std::uint64_t{attacker} << 61 | id.number(); }
inline Journal::Key solved_key(TileId id, Color attacker) {
  return std::uint64_t{1} << 62 | successor_key(id, attacker);
}

// An outer man's move, and the tile that it leads to. An exit is a move out of the table that no index with two
// men on one square stands for: a promotion, a pawn's capture, or a king taking one of two kings.
struct Link {
  enum class Kind : std::uint8_t { same_pawns, pawn_step, exit, touches_king };

  OuterMove move;
  TileId target;
  Kind kind = Kind::same_pawns;
  std::int8_t outer_victim = -1;
  bool promotes = false;
};

// How a table's index is cut into tiles, and how they are linked.
// Pawns never step back, so their placements are solved in batches, the most advanced first.
class Tiling {
 public:
  Tiling(const Variant& variant, Metric metric, const Material& material);

  const Variant& variant() const { return variant_; }
  Metric metric() const { return metric_; }
  const Layout& layout() const { return layout_; }
  std::span<const MovePlan> inner_men() const { return inner_men_; }
  int rows() const { return 1 << 6 * (inner_ - 1); }
  std::uint32_t tiles_per_placement() const { return tiles_per_placement_; }
  std::uint64_t placements_per_batch() const;
  // Those of larger tables are far larger than any cache.
  bool has_small_batches() const;

  // No pawn move leads from a placement to another of its batch. They do not depend on threads or memory.
  std::vector<std::vector<std::uint32_t>> batches() const;
  TileShape shape(TileId id) const;
  // 0, and each en passant right that the placement has for this side.
  std::vector<std::uint8_t> en_passant_rights(std::uint32_t placement, Color to_move) const;
  // Sorted by man, then group. No two outer men of the tile overlap.
  void list_links(TileId id, const TileShape& shape, std::vector<Link>& links) const;

 private:
  struct DoubleStep {
    Square passed;
    Square passer;
  };
  DoubleStep double_step_of(const PawnSquares& pawns, int en_passant) const;
  bool can_be_taken(const PawnSquares& pawns, int en_passant) const;

  void add_piece_link(const TileShape& shape, Link link, std::vector<Link>& links) const;
  void add_pawn_link(const TileShape& shape, const Step& step, Link link, std::vector<Link>& links) const;
  bool find_target(const TileShape& shape, Symmetry pawn_symmetry, Link& link) const;

  Variant variant_;
  Metric metric_;
  Layout layout_;
  int inner_;
  std::uint32_t tiles_per_placement_;
  std::vector<MovePlan> inner_men_;
};

}  // namespace ducktb
