#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "table/material.h"
#include "table/pawn_placements.h"
#include "table/symmetry.h"

namespace ducktb {

using Index = std::uint64_t;

struct Axis {
  char kind;
  Color color;
  bool operator==(const Axis&) const = default;
};

// A pair of king squares, and how many pairs of the whole board it stands for.
struct KingPair {
  std::uint8_t white_king;
  std::uint8_t black_king;
  std::uint8_t weight;
};

// Where a position is stored. `symmetry` takes its squares to the stored ones.
struct Location {
  Index index;
  Symmetry symmetry;
};

// The index of a table: side to move, pawn placement, king pair, then 64 squares for each other piece.
// The king pairs are padded to whole chunks, so a chunk is a run of chunk_entries() indices.
class Layout {
 public:
  // The material must be canonical.
  Layout(const Variant& variant, const Material& material);

  const Material& material() const { return material_; }
  // The pawns, the white king, the black king, the pieces. A side's second king is a piece.
  std::span<const Axis> axes() const { return axes_; }
  int pawns() const { return pawns_; }
  int pieces() const { return pieces_; }
  int king_axis(Color color) const { return pawns_ + color; }

  // Those that every man allows. Pawn placements use them if there are pawns, else king pairs do.
  std::span<const Symmetry> symmetries() const { return symmetries_; }
  const PawnPlacements& placements() const { return *placements_; }
  std::span<const KingPair> pairs() const { return pairs_; }
  // Then each king is a plain axis of 64 squares.
  bool has_every_pair() const { return pairs_.size() == std::size_t{64} * 64; }

  struct PairImage {
    std::int16_t pair = -1;  // -1 if it is not stored: the kings touch or coincide
    Symmetry symmetry;
  };
  PairImage pair_of(Square white_king, Square black_king) const {
    return pair_tables_->images[white_king * 64 + black_king];
  }

  Index entries_per_pair() const { return Index{1} << 6 * pieces_; }
  Index entries_per_placement() const { return padded_pairs_ * entries_per_pair(); }
  Index entries_per_side() const { return placements_->size() * entries_per_placement(); }
  Index size() const { return 2 * entries_per_side(); }
  // size() without the padding.
  Index entries() const { return 2 * placements_->size() * pairs_.size() * entries_per_pair(); }
  Index first_of(Color to_move, Index placement, Index pair) const {
    return to_move * entries_per_side() + placement * entries_per_placement() + pair * entries_per_pair();
  }

  int chunk_bits() const { return chunk_bits_; }
  Index chunk_entries() const { return Index{1} << chunk_bits_; }
  Index chunks() const { return size() >> chunk_bits_; }

  struct Cell {
    Color to_move;
    Index placement;
    Index pair;  // pairs().size() or more in the padding
  };
  Cell cell_of(Index index) const;
  // How many placements of the men on the whole board an entry of this cell stands for, times repeats().
  std::uint64_t weight(const Cell& cell) const;
  // How often the index holds each position, because like pieces can swap axes.
  std::uint64_t repeats() const { return repeats_; }
  // All placements of the men on the whole board, like men counted once, for one side to move.
  std::uint64_t whole_board_placements() const;

  // Which man of a position belongs to each axis. It holds while the material, the order of the men,
  // the side to move and the pawns' squares do.
  struct Binding {
    std::array<std::uint8_t, max_table_men> man_of_axis{};
    Symmetry symmetry;
    Index first = 0;
  };
  // The position has this material, with either colour as the stronger. Like pieces keep their order.
  Binding bind(const Position& position) const;

  // Empty if the kings touch and such pairs are not stored. Ignores the Duck and en passant.
  std::optional<Location> locate(const Binding& binding, const Position& position) const {
    const auto square_of = [&](int axis) -> Square { return position.slots[binding.man_of_axis[axis]].square; };
    const PairImage image = pair_of(binding.symmetry(square_of(pawns_)), binding.symmetry(square_of(pawns_ + 1)));
    if (image.pair < 0) return std::nullopt;
    const Symmetry symmetry = binding.symmetry.then(image.symmetry);
    auto index = static_cast<Index>(image.pair);
    for (int piece = 0; piece < pieces_; ++piece) index = index << 6 | symmetry(square_of(pawns_ + 2 + piece));
    return Location{binding.first + index, symmetry};
  }
  std::optional<Location> locate(const Position& position) const { return locate(bind(position), position); }

  // The men in the order of the axes, even if they overlap. The index is not in the padding.
  Position men_at(Index index) const;
  // Empty in the padding and where two men share a square.
  std::optional<Position> position_at(Index index) const;

 private:
  struct PairTables {
    PairTables(bool whole_board, bool may_touch, std::span<const Symmetry> folds);
    std::vector<KingPair> pairs;
    std::array<PairImage, std::size_t{64} * 64> images;
  };

  void list_axes();
  void list_pairs();

  Material material_;
  std::vector<Axis> axes_;
  int pawns_ = 0;
  int pieces_ = 0;
  std::vector<Symmetry> symmetries_;
  std::shared_ptr<const PawnPlacements> placements_;
  std::shared_ptr<const PairTables> pair_tables_;
  std::span<const KingPair> pairs_;
  Index padded_pairs_ = 0;
  int chunk_bits_ = 0;
  std::uint64_t repeats_ = 1;
};

}  // namespace ducktb
