// The moves that lead from one block to another: those of the outer men and of the block man. Highway compiles this
// once for each instruction set.
#if defined(DUCKTB_KERNELS_BLOCK_MOVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_BLOCK_MOVES_INL
#undef DUCKTB_KERNELS_BLOCK_MOVES_INL
#else
#define DUCKTB_KERNELS_BLOCK_MOVES_INL
#endif

#include "kernels/pass/row_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// Fills the scratch memory's `moves` and `row_moves`. What holds for a whole tile is worked out once.
class BlockMoves {
 public:
  // Either plan is null if that man is not the mover's.
  BlockMoves(const TilePass& pass, Workspace::Scratch& scratch, const MovePlan* line_man, const MovePlan* block_man)
      : pass_(pass),
        scratch_(scratch),
        block_man_(block_man),
        line_hops_(line_man == nullptr ? 0 : line_man->hops.size()) {
    const std::size_t most_steps = block_man == nullptr ? 0 : 2 * block_man->most_steps;
    scratch.make_room(line_hops_ + 2 * pass.links.size() + most_steps + 1);
    moves_ = scratch.moves.data();
    row_moves_ = scratch.row_moves.data() + line_hops_;
    const std::uint8_t* const same = Symmetry().table();
    for (std::size_t index = 0; index < line_hops_; ++index) {
      const Hop& hop = line_man->hops[index];
      scratch.row_moves[index] = {hop.blockers.data(), 63, nullptr, pass.across.pool(), hop.to.data(), same, same};
    }
    list_outer_moves();
    for (std::size_t index = outer_moves_; index < outer_moves_ + most_steps; ++index)
      row_moves_[index] = {&moves_[index].blockers, 0, nullptr, pass.across.pool(), same, same, same};
    if (block_man != nullptr) ++men_;
  }

  HWY_INLINE void enter(int number, Bitboard busy_rows) {
    const Bitboard occupied = pass_.shape.occupied(number);
    for (std::size_t index = 0; index < line_hops_; ++index)
      scratch_.row_moves[index].target = pass_.across.block(number);
    second_hops_ = outer_second_hops_;
    aim_outer_moves(number, occupied, busy_rows);
    if (block_man_ != nullptr) man_ends_[men_ - 1] = list_block_man(number, occupied);
  }

  // Calls visit(moves) for each man's.
  template <class Visit>
  HWY_INLINE void for_each_man(Visit&& visit) const {
    const BlockMove* begin = moves_;
    for (const BlockMove* const end : std::span(man_ends_).first(men_))
      visit(std::span(std::exchange(begin, end), end));
  }

  // The first one's place in `row_moves`.
  std::size_t first_number() const { return line_hops_; }
  // The rows in which a move of two blockers may take the line man, and so have one.
  Bitboard rows_near_victim() const {
    return pass_.shape.men[pass_.shape.line_man()].color == pass_.shape.to_move ? 0 : second_hops_;
  }

 private:
  static constexpr Row all_if(bool condition) { return -static_cast<Row>(condition); }
  static Bitboard barred(const OuterMove& move, int inner_man) {
    return move.path | Bitboard{move.stopped_by >> inner_man & 1U} << move.to;
  }

  static HWY_INLINE void find_near_lanes(BlockMove& move, Bitboard path, Square to, Bitboard occupied) {
    const Row capturing = bit(to) | all_if(contains(occupied, to));
    move.near = all_if(path == 0) | (capturing & all_if(!more_than_one(path)));
    move.unblockable = capturing & all_if(path == 0);
  }

  // A move that needs an inner victim is listed twice: for the line man or the block man, and for the lane man.
  void list_outer_moves() {
    const OuterMove* last = nullptr;
    std::uint64_t ray = 0;
    for (const BoundLink& link : pass_.links) {
      const OuterMove& outer = *link.move;
      const bool new_man = last == nullptr || last->man != outer.man;
      const Bitboard blockers = outer.path | bit(outer.to);
      ray += static_cast<std::uint64_t>(new_man || ((last->path | bit(last->to)) & ~blockers) != 0);
      add_outer_move(link, {nullptr, 0, ~barred(outer, 0), 0, 0, ray, outer.group, blockers});
      if (outer.needs_inner_victim)
        add_outer_move(link, {nullptr, 0, ~barred(outer, 0) & bit(outer.to), 0, 0, ray, outer.group, blockers});
      if (count(outer.path) == 1) outer_second_hops_ |= bit(outer.to);
      men_ += static_cast<std::size_t>(new_man);
      man_ends_[men_ - 1] = moves_ + outer_moves_;
      last = &outer;
    }
  }

  void add_outer_move(const BoundLink& link, const BlockMove& move) {
    const Symmetry symmetry = link.move->symmetry;
    row_moves_[outer_moves_] = {
        &moves_[outer_moves_].blockers, 0, nullptr, link.target->pool(), symmetry.table(), symmetry.table(),
        symmetry.inverse().table()};
    moves_[outer_moves_++] = move;
  }

  HWY_INLINE void aim_outer_moves(int number, Bitboard occupied, Bitboard busy_rows) const {
    const Bitboard block_man = occupied & ~pass_.shape.fixed;
    BlockMove* move = moves_;
    RowMove* row_move = row_moves_;
    TurnedBlock* copy = scratch_.turned.data();
    for (const BoundLink& link : pass_.links) {
      const OuterMove& outer = *link.move;
      const Row* const target = link.target->block(block_man != 0 ? outer.symmetry(number) : 0);
      const Row* const seen =
          outer.symmetry.is_identity() ? target : turned(target, outer.symmetry, busy_rows, *copy++);
      const Bitboard rows = ~barred(outer, 1) & all_if((barred(outer, 2) & block_man) == 0);
      const auto aim = [&](Bitboard in_rows) HWY_ATTR {
        move->seen = seen;
        move->rows = in_rows;
        find_near_lanes(*move++, outer.path, outer.to, occupied);
        row_move++->target = target;
      };
      if (HWY_UNLIKELY(outer.needs_inner_victim)) aim(contains(block_man, outer.to) ? rows : rows & bit(outer.to));
      aim(rows);
    }
  }

  HWY_INLINE const Row* turned(const Row* words, Symmetry symmetry, Bitboard rows, TurnedBlock& room) const {
    Row* const copy = room.words.data();
    const bool has_duck = pass_.variant.has_duck();
    const Symmetry back = symmetry.inverse();
    if (!symmetry.transposes()) {
      // A vector's rows stay together.
      const auto order = hn::IndicesFromVec(Tag(), hn::And(load_bytes(symmetry.table()), each_row(vector_rows() - 1)));
      for_vectors(rows, [&](int first) HWY_ATTR {
        const Row* const from = words + (symmetry(first) & -vector_rows());
        store(turn(hn::TableLookupLanes(load(from), order), back), copy + first);
        if (has_duck)
          store(turn(hn::TableLookupLanes(load(from + Tile::many_offset), order), back),
                copy + Tile::many_offset + first);
      });
      return copy;
    }
    for (const int row : SquaresOf(rows)) {
      copy[row] = words[symmetry(row)];
      if (has_duck) copy[row + Tile::many_offset] = words[symmetry(row) + Tile::many_offset];
    }
    for_vectors(rows, [&](int first) HWY_ATTR {
      store(turn(load(copy + first), back), copy + first);
      if (has_duck) store(turn(load(copy + Tile::many_offset + first), back), copy + Tile::many_offset + first);
    });
    return copy;
  }

  // Returns the end of his moves.
  HWY_INLINE BlockMove* list_block_man(Square from, Bitboard occupied) {
    BlockMove* move = moves_ + outer_moves_;
    RowMove* row_move = row_moves_ + outer_moves_;
    const Row* const planes = pass_.across.block(0);
    const std::size_t block_words = Tile::block_words(pass_.across.keeps());
    Bitboard second_hops = 0;
    for (const Step& step : block_man_->piece->steps_from(pass_.shape.to_move, from)) {
      const Bitboard blockers = step.path | bit(step.to);
      const Bitboard barred = step.mode == Mode::move_only ? blockers : step.path;
      if ((barred & occupied) != 0) continue;
      const Row* const target = planes + step.to * block_words;
      move->seen = target;
      move->rows = move->lanes = ~barred;
      move->blockers = blockers;
      move->ray = step.ray;
      move->group = step.group;
      find_near_lanes(*move++, step.path, step.to, occupied);
      row_move++->target = target;
      second_hops |= bit(step.to) & all_if(count(step.path) == 1);
      if (HWY_LIKELY(step.mode != Mode::capture_only) || contains(occupied, step.to)) continue;
      // His victim is the line man, or the lane man.
      *move = move[-1];
      move[-1].rows &= bit(step.to);
      move->lanes &= bit(step.to);
      ++move;
      row_move++->target = target;
    }
    second_hops_ |= second_hops;
    return move;
  }

  const TilePass& pass_;
  Workspace::Scratch& scratch_;
  const MovePlan* block_man_;
  std::size_t line_hops_;
  BlockMove* moves_ = nullptr;
  RowMove* row_moves_ = nullptr;  // those that go with `moves_`
  std::size_t outer_moves_ = 0;
  std::array<const BlockMove*, max_table_men> man_ends_{};
  std::size_t men_ = 0;
  Bitboard outer_second_hops_ = 0;
  Bitboard second_hops_ = 0;
};

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
