// The forward pass under Duck rules: which Duck squares survive the good moves. Highway compiles this once for each
// instruction set.
#if defined(DUCKTB_KERNELS_DUCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_DUCK_INL
#undef DUCKTB_KERNELS_DUCK_INL
#else
#define DUCKTB_KERNELS_DUCK_INL
#endif

#include "kernels/pass/sieve-inl.h"
#include "kernels/pass/survivors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// Where an entry's square is, if it has a sole survivor. Else it is some byte that may be read.
template <Squares kept>
HWY_INLINE const std::uint8_t* square_of(const Row* block, const std::uint8_t* pool, std::size_t line,
                                         std::size_t lane) {
  if (kept == Squares::direct) return Tile::direct_squares(block, line) + lane;
  const Row sole = block[line] & ~block[line + Tile::many_offset];
  return pool + Tile::place(block, line) + count(sole & (bit(lane) - 1));
}

// Narrows the survivors of each entry that the sieve leaves open: a good move spares its blockers, and its target's
// sole survivor. A few lanes of each row are open, and no pattern tells which. So the work is done in stages over a
// whole block, each a flat loop that takes no branch on the data.
template <Squares kept>
class DuckMerge {
 public:
  DuckMerge(Block& block, Changes& changes) : block_(block), scratch_(block.scratch), changes_(changes) {}

  HWY_INLINE void merge() {
    Sifted sifted = sift(block_);
    prefetch_squares(sifted.partial);
    if (is_dense(sifted.rows)) intersect_whole_rows(sifted);
    intersect_full(sifted.full);
    prefetch_across(sifted.lane_man_rows);
    intersect_partial(sifted.partial);
    if (sifted.lane_man_rows != 0)
      for (const StepLayer& layer : block_.lane_man->layers)
        intersect_lane_man(list_lane_targets(layer, sifted.lane_man_rows), layer);
    if (HWY_UNLIKELY(!block_.pass.stalemates.empty())) remove_stalemates(sifted.rows);
    finish_rows(sifted.rows);
  }

 private:
  // Other tiles' squares are rarely in the cache, and this loop is short enough to have many on their way.
  HWY_INLINE void prefetch_squares(SetList partial) const {
    const RowMove* const moves = scratch_.row_moves.data();
    for (const std::size_t label : std::span(partial.labels, partial.size)) {
      const RowMove& move = moves[label / block_rows];
      __builtin_prefetch(square_of<kept>(move.target, move.pool, move.line_image[label % block_rows], 0));
    }
  }

  HWY_INLINE void prefetch_across(Bitboard rows) const {
    for (const int line : SquaresOf(rows))
      __builtin_prefetch(square_of<kept>(block_.across, block_.pass.across.pool(), line, 0));
  }

  HWY_INLINE bool is_dense(Bitboard rows) const {
    int lanes = 0;
    for (const int line : SquaresOf(rows)) lanes += count(scratch_.unclear[line]);
    return lanes >= 2 * lanes_worth_intersecting_whole() * count(rows);
  }

  HWY_NOINLINE HWY_FLATTEN void intersect_whole_rows(Sifted& sifted) const {
    const RowMove* const moves = scratch_.row_moves.data();
    Bitboard* const survivors = scratch_.survivors.data();
    sifted.full = take_out(sifted.full, [=](std::size_t label, Row lanes) HWY_ATTR {
      if (count(lanes) < lanes_worth_intersecting_whole()) return false;
      const RowMove& move = moves[label / block_rows];
      const Rows blockers = each_row(move.blockers[label & move.line_mask]);
      intersect_row(survivors + label % block_rows * 64, lanes, [&](int) HWY_ATTR { return blockers; });
      return true;
    });
    if (kept != Squares::direct) return;
    sifted.partial = take_out(sifted.partial, [=](std::size_t label, Row lanes) HWY_ATTR {
      const RowMove& move = moves[label / block_rows];
      if (count(lanes) < lanes_worth_intersecting_whole() || move.back != Symmetry().table()) return false;
      const Rows blockers = each_row(move.blockers[label & move.line_mask]);
      const std::uint8_t* const squares = Tile::direct_squares(move.target, move.line_image[label % block_rows]);
      intersect_row(survivors + label % block_rows * 64, lanes, [&](int first) HWY_ATTR {
        return hn::Or(blockers, hn::Shl(each_row(1), load_bytes(squares + first)));
      });
      return true;
    });
  }

  HWY_NOINLINE void intersect_full(SetList full) const {
    const RowMove* const moves = scratch_.row_moves.data();
    Bitboard* const survivors = scratch_.survivors.data();
    for_each_listed(full, [=](std::size_t label, std::size_t lane) HWY_ATTR {
      const RowMove& move = moves[label / block_rows];
      survivors[label % block_rows * 64 + lane] &= move.blockers[label & move.line_mask];
      return true;
    });
  }

  HWY_NOINLINE void intersect_partial(SetList partial) const {
    const RowMove* const moves = scratch_.row_moves.data();
    Bitboard* const survivors = scratch_.survivors.data();
    for_each_listed(partial, [=](std::size_t label, std::size_t lane) HWY_ATTR {
      const RowMove& move = moves[label / block_rows];
      const std::size_t line = label % block_rows;
      const Square square = *square_of<kept>(move.target, move.pool, move.line_image[line], move.lane_image[lane]);
      survivors[line * 64 + lane] &= move.blockers[label & move.line_mask] | bit(move.back[square]);
      return true;
    });
  }

  // For the entries that still have a survivor.
  HWY_NOINLINE SetList list_lane_targets(const StepLayer& layer, Bitboard rows) const {
    BySquare reach;
    for (int first = 0; first < 64; first += vector_rows()) {
      Rows targets = load(&layer.targets[first]);
      for (const Square square : SquaresOf(block_.occupied))
        targets = without(targets, load(&layer.barred[square][first]));
      store(targets, &reach[first]);
    }
    SetList lanes(scratch_.full);
    for_vectors(rows, [&](int first) HWY_ATTR { lanes.add_filled(load(&scratch_.lane_man_good[first]), first); });

    SetList targets(scratch_.lane_targets);
    const Row* const any = block_.across;
    const Bitboard* const survivors = scratch_.survivors.data();
    for_each_listed(lanes, [&, empty = ~block_.occupied](std::size_t line, std::size_t lane) HWY_ATTR {
      const Bitboard barred = layer.barred[line][lane] | (layer.capture_only[lane] & empty & ~bit(line));
      const Bitboard good = any[line] & reach[lane] & ~barred;
      const std::size_t entry = line * 64 + lane;
      targets.add_if((good != 0) & (survivors[entry] != 0), good, entry);
      return true;
    });
    return targets;
  }

  // A queen may have 27 good moves, and two mostly leave no survivor. So an entry is dropped once it has none.
  HWY_NOINLINE void intersect_lane_man(SetList targets, const StepLayer& layer) const {
    const Row* const across = block_.across;
    const std::uint8_t* const pool = block_.pass.across.pool();
    Bitboard* const survivors = scratch_.survivors.data();
    for_each_listed(targets, [&](std::size_t entry, std::size_t to) HWY_ATTR {
      const std::size_t line = entry / 64;
      const Row is_sole = ~across[line + Tile::many_offset] >> to & 1;
      const Square square = *square_of<kept>(across, pool, line, to) & 63;
      return (survivors[entry] &= layer.blockers[entry % 64][to] | is_sole << square) != 0;
    });
  }

  void remove_stalemates(Bitboard rows) const {
    for (const Stalemate& stalemate : stalemates_of(block_)) {
      const int line = stalemate.row % block_rows;
      if (contains(rows, line) && contains(scratch_.unclear[line], stalemate.lane))
        scratch_.survivors[line * 64 + stalemate.lane] &= ~stalemate.ducks;
    }
  }

  HWY_NOINLINE void finish_rows(Bitboard rows) {
    for (const int line : SquaresOf(rows)) finish_row(line);
  }

  HWY_INLINE void finish_row(int line) {
    const Row old_any = block_.own[line];
    const Row old_many = block_.own[line + Tile::many_offset];
    const Row unclear = scratch_.unclear[line];
    RowSurvivors row{
        &scratch_.survivors[std::size_t{64} * line],     ~(block_.occupied | bit(line)), ~old_any | old_many,
        changes_.squares.data() + changes_.square_count, scratch_.spared[line],          scratch_.spared[line]};
    if (count(unclear) >= lanes_worth_counting_whole())
      row.count_by_vectors(unclear);
    else
      row.count_by_lanes(unclear);
    changes_.square_count = static_cast<int>(row.squares - changes_.squares.data());
    changes_.add(block_.first_row + line, (row.any ^ old_any) & block_.todo[line],
                 (row.many ^ old_many) & block_.todo[line]);
  }

  Block& block_;
  Workspace::Scratch& scratch_;
  Changes& changes_;
};

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
