#pragma once

#include <vector>

#include "builder/solve/outer_placements.h"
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

// The order in which the solver takes a table's men: the pawns, the outer kings and pieces, then the inner men.
struct SolvingOrder {
  explicit SolvingOrder(const Layout& layout);
  // Whether each tile reads from every king pair of the smaller tables, folded.
  bool has_common_cells() const { return folds_like_pieces && outer_kings == 0; }

  std::vector<int> axes;  // each man's, in the layout
  std::vector<Axis> men;
  int outer_kings = 0;
  int inner = 0;
  bool folds_like_pieces = false;  // then they are outer men, and are held once
};

// How a table is cut into tiles, and how they are linked.
class Tiling {
 public:
  Tiling(const Variant& variant, Metric metric, const Material& material);

  const Variant& variant() const { return variant_; }
  Metric metric() const { return metric_; }
  const Layout& layout() const { return layout_; }
  const SolvingOrder& order() const { return order_; }
  const OuterPlacements& outer() const { return outer_; }
  std::span<const MovePlan> inner_men() const { return inner_men_; }
  int rows() const { return 1 << 6 * (order_.inner - 1); }
  std::uint32_t tiles_per_placement() const { return outer_.size(); }
  std::uint64_t placements_per_batch() const;
  // Those of larger tables are far larger than any cache.
  bool has_small_batches() const;
  // If the sides are alike, Black's wins are White's with the colours swapped, and are not solved.
  std::span<const Color> attackers() const;
  // Those that the passes work on, for one side's wins counted as half. It is an estimate.
  std::uint64_t solved_entries() const {
    return attackers().size() * layout_.placements().size() * outer_.estimated_size() * rows() * 64;
  }
  bool has_exits() const {
    return layout_.pawns() > 0 || layout_.material().kings(white) + layout_.material().kings(black) > 2;
  }
  // Whether each tile is a run of the layout's index, and has all that the file needs for it.
  bool follows_layout() const;

  // Whether the tile is where the solver looks for its own image under this symmetry.
  bool stands_for_image(TileId id, const TileShape& shape, Symmetry symmetry) const;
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
  SolvingOrder order_;
  OuterPlacements outer_;
  std::vector<MovePlan> inner_men_;
};

}  // namespace ducktb
