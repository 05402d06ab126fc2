// One block of a pass: what is to be merged, and where its moves lead. Highway compiles this once for each instruction
// set.
#if defined(DUCKTB_KERNELS_BLOCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_BLOCK_INL
#undef DUCKTB_KERNELS_BLOCK_INL
#else
#define DUCKTB_KERNELS_BLOCK_INL
#endif

#include "kernels/sweeps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

class Block {
 public:
  Block(const TilePass& tile_pass, Workspace::Scratch& memory)
      : pass(tile_pass),
        scratch(memory),
        line_man(plan_if_moving(pass.shape.line_man())),
        lane_man(plan_if_moving(pass.shape.lane_man())),
        block_man_(pass.shape.inner == 3 ? plan_if_moving(pass.shape.outer()) : nullptr) {
    const auto hops = [](const SweepPlan* plan) { return plan == nullptr ? 0 : plan->hops.size(); };
    const std::size_t most_moves = 2 * (pass.edges.size() + hops(block_man_));
    const std::size_t longest_list = std::max({most_moves, hops(line_man), hops(lane_man)}) + 8;
    if (scratch.good.size() < longest_list) {
      scratch.moves.resize(longest_list);
      scratch.turned.resize(longest_list);
      scratch.good.resize(longest_list);
      scratch.good_rows.resize(longest_list);
    }
  }

  // Takes a block's marks. False if none of its marked entries can still change.
  HWY_INLINE bool enter(int number) {
    first_row = number * block_rows;
    occupied = pass.shape.occupied(number);
    own = pass.own.words(first_row);
    across = pass.across.words(first_row);
    take_marks();
    if (busy_rows == 0 || !pass.shape.has_positions(number)) return false;
    end_ = scratch.moves.data();
    turned_ = scratch.turned.data();
    for (const Edge& edge : pass.edges) add_outer_move(edge, number);
    if (block_man_ != nullptr) add_block_man(number);
    return true;
  }

  std::span<const BlockMove> moves() const { return {scratch.moves.data(), end_}; }

  // Calls visit(first) for each vector that has work.
  template <class Visit>
  HWY_INLINE void for_busy_vectors(Visit&& visit) const {
    const Bitboard one_vector = (Bitboard{1} << vector_rows()) - 1;
    for (Bitboard rest = busy_rows; rest != 0;) {
      const int first = lowest(rest) & -vector_rows();
      rest &= ~(one_vector << first);
      visit(first);
    }
  }

  const TilePass& pass;
  Workspace::Scratch& scratch;
  const SweepPlan* line_man;  // null if he is the other side's
  const SweepPlan* lane_man;
  int first_row = 0;
  Bitboard occupied = 0;  // by all but those two
  Bitboard busy_rows = 0;
  const Row* own = nullptr;
  const Row* across = nullptr;

 private:
  const SweepPlan* plan_if_moving(int man) const {
    return pass.shape.men[man].color == pass.shape.to_move ? &pass.inner_men[man - pass.shape.outer()] : nullptr;
  }

  HWY_INLINE void take_marks() {
    Row* const marks = &scratch.marks[first_row];
    Rows all_marks = no_lanes();
    for (int first = 0; first < block_rows; first += vector_rows()) all_marks = hn::Or(all_marks, load(marks + first));
    busy_rows = 0;
    if (is_empty(all_marks)) return;
    for (int first = 0; first < block_rows; first += vector_rows()) {
      const Rows open =
          pass.role == Role::attacker ? load(own + first) : hn::Not(load(own + Tile::many_offset + first));
      const Rows line = load(&square_bits[first]);
      const Rows marked = without(hn::And(load(marks + first), open), hn::Or(each_row(occupied), line));
      const Rows todo = hn::IfThenZeroElse(hn::TestBit(each_row(occupied), line), marked);
      store(no_lanes(), marks + first);
      store(todo, &scratch.todo[first]);
      busy_rows |= Bitboard{filled_rows(todo)} << first;
    }
  }

  HWY_INLINE void add(const BlockMove& move) {
    if (end_ != scratch.moves.data() && end_[-1].man == move.man && end_[-1].group == move.group)
      end_[-1].ends_group = 0;
    *end_++ = move;
  }

  // The victim is the line man or the lane man.
  void add_capture(BlockMove move, Square to) {
    const Bitboard rows = move.rows;
    move.rows &= bit(to);
    add(move);
    move.rows = rows;
    move.lanes &= bit(to);
    add(move);
  }

  HWY_INLINE const Row* turned(const Row* words, Symmetry symmetry) {
    Row* const copy = (turned_++)->words.data();
    const bool both_planes = pass.variant.has_duck();
    for (const int row : SquaresOf(busy_rows)) {
      copy[row] = words[symmetry(row)];
      if (both_planes) copy[row + Tile::many_offset] = words[symmetry(row) + Tile::many_offset];
    }
    const Symmetry back = symmetry.inverse();
    for_busy_vectors([&](int first) HWY_ATTR {
      store(turn(load(copy + first), back), copy + first);
      if (both_planes) store(turn(load(copy + Tile::many_offset + first), back), copy + Tile::many_offset + first);
    });
    return copy;
  }

  HWY_INLINE void add_outer_move(const Edge& edge, int number) {
    const OuterMove& move = *edge.move;
    const auto barred = [&](int inner_man) {
      return move.path | Bitboard{move.stopped_by >> inner_man & 1U} << move.to;
    };
    const bool has_block_man = pass.shape.inner == 3;
    if (has_block_man && contains(barred(2), number)) return;
    const int target_row = has_block_man ? move.symmetry(number) * block_rows : 0;
    const Row* const words = edge.target->words(target_row);
    const BlockMove seen{move.symmetry.is_identity() ? words : turned(words, move.symmetry),
                         ~barred(1),
                         ~barred(0),
                         all_squares,
                         move.path | bit(move.to),
                         edge.target,
                         target_row,
                         move.symmetry,
                         move.man,
                         move.group};
    if (move.needs_inner_victim && !(has_block_man && number == move.to))
      add_capture(seen, move.to);
    else
      add(seen);
  }

  HWY_INLINE void add_block_man(Square from) {
    for (const Step& step : block_man_->piece->steps_from(pass.shape.to_move, from)) {
      const Bitboard blockers = step.path | bit(step.to);
      const Bitboard barred = step.mode == Mode::move_only ? blockers : step.path;
      if ((barred & occupied) != 0) continue;
      const int target_row = step.to * block_rows;
      const BlockMove seen{pass.across.words(target_row),
                           ~barred,
                           ~barred,
                           all_squares,
                           blockers,
                           &pass.across,
                           target_row,
                           Symmetry(),
                           static_cast<std::uint8_t>(pass.shape.outer()),
                           step.group};
      if (step.mode == Mode::capture_only && !contains(occupied, step.to))
        add_capture(seen, step.to);
      else
        add(seen);
    }
  }

  const SweepPlan* block_man_;
  BlockMove* end_ = nullptr;
  TurnedBlock* turned_ = nullptr;
};

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
