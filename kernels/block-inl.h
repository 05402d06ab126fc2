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

// Calls visit(first) for each vector that holds one of these rows.
template <class Visit>
HWY_INLINE void for_vectors(Bitboard rows, Visit&& visit) {
  const Bitboard one_vector = (Bitboard{1} << vector_rows()) - 1;
  while (rows != 0) {
    const int first = lowest(rows) & -vector_rows();
    rows &= ~(one_vector << first);
    visit(first);
  }
}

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
    if (scratch.moves.size() < longest_list) {
      scratch.moves.resize(longest_list);
      scratch.turned.resize(longest_list);
      scratch.good.vectors.resize(longest_list * block_rows);
      scratch.good.vector_labels.resize(longest_list * block_rows);
      scratch.good.rows.resize(longest_list * block_rows);
      scratch.good.row_labels.resize(longest_list * block_rows);
    }
  }

  // Turns the tile's marks into the entries to merge, and returns the blocks that have some.
  // If it `sifts`, sift(number, lanes, rows) takes out lanes that cannot change, and returns the rows that have some
  // left.
  template <class Sift>
  HWY_INLINE Bitboard take_marks(bool sifts, Sift&& sift) {
    Bitboard marked_blocks = 0;
    for (int number = 0; number < pass.shape.blocks(); ++number) {
      if (!has_marks(number)) continue;
      marked_blocks |= bit(number);
      for (int first = 0; first < block_rows; first += 8) __builtin_prefetch(settled_plane(number) + first);
    }
    Bitboard busy_blocks = 0;
    for (const int number : SquaresOf(marked_blocks)) {
      busy_rows_of_[number] = take_marks(number);
      if (sifts) prefetch_plane(pass.across.block(number) + Tile::many_offset, busy_rows_of_[number]);
    }
    for (const int number : SquaresOf(marked_blocks)) {
      if (sifts) busy_rows_of_[number] = sift(number, &scratch.todo[number * block_rows], busy_rows_of_[number]);
      busy_blocks |= static_cast<Bitboard>(busy_rows_of_[number] != 0) << number;
    }
    return busy_blocks;
  }

  // The planes are far larger than the cache, so a block's targets are asked for while the one before it is merged.
  HWY_INLINE void prefetch_targets(int number) const {
    const Bitboard rows = busy_rows_of_[number];
    for (const Edge& edge : pass.edges) {
      const Symmetry symmetry = edge.move->symmetry;
      const Bitboard ranks = symmetry.transposes()      ? all_squares
                             : symmetry.mirrors_ranks() ? __builtin_bswap64(rows)
                                                        : rows;
      prefetch(edge.target->block(pass.shape.inner == 3 ? symmetry(number) : 0), ranks);
    }
    prefetch(pass.across.block(number), rows);
    prefetch(pass.own.block(number), rows);
  }

  // A tile of one block has none before it, so all that it reads is asked for before the marking.
  HWY_INLINE void prefetch_tile() const {
    for (const Edge& edge : pass.edges) prefetch_changes(*edge.target);
    prefetch_changes(pass.across);
    prefetch_whole(pass.own);
    prefetch_whole(pass.across);
    for (const Edge& edge : pass.edges) prefetch_whole(*edge.target);
  }

  HWY_INLINE void enter(int number) {
    first_row = number * block_rows;
    occupied = pass.shape.occupied(number);
    own = pass.own.block(number);
    across = pass.across.block(number);
    todo = &scratch.todo[first_row];
    busy_rows = busy_rows_of_[number];
    end_ = scratch.moves.data();
    turned_ = scratch.turned.data();
    for (const Edge& edge : pass.edges) add_outer_move(edge, number);
    if (block_man_ != nullptr) add_block_man(number);
  }

  std::span<const BlockMove> moves() const { return {scratch.moves.data(), end_}; }

  const TilePass& pass;
  Workspace::Scratch& scratch;
  const SweepPlan* line_man;  // null if he is the other side's
  const SweepPlan* lane_man;
  int first_row = 0;
  Bitboard occupied = 0;  // by all but those two
  Bitboard busy_rows = 0;
  Row* todo = nullptr;
  const Row* own = nullptr;
  const Row* across = nullptr;

 private:
  const SweepPlan* plan_if_moving(int man) const {
    return pass.shape.men[man].color == pass.shape.to_move ? &pass.inner_men[man - pass.shape.outer()] : nullptr;
  }

  HWY_INLINE bool has_marks(int number) const {
    Rows marks = no_lanes();
    for (int first = 0; first < block_rows; first += vector_rows())
      marks = hn::Or(marks, load(&scratch.marks[number * block_rows + first]));
    return !is_empty(marks);
  }

  // An attacker's entry can change no more once `any` is clear, and a defender's once `many` is set.
  HWY_INLINE const Row* settled_plane(int number) const {
    return pass.own.block(number) + (pass.role == Role::attacker ? 0 : Tile::many_offset);
  }

  HWY_INLINE Bitboard take_marks(int number) const {
    Row* const marks = &scratch.marks[std::size_t{block_rows} * number];
    const Bitboard taken = pass.shape.occupied(number);
    const Bitboard twins = pass.shape.has_twins() ? ~(bit(number) - 1) : 0;
    const Rows idle_rows = each_row(pass.shape.has_positions(number) ? taken | twins : all_squares);
    const bool attacker = pass.role == Role::attacker;
    const Row* const plane = settled_plane(number);
    Bitboard busy = 0;
    for (int first = 0; first < block_rows; first += vector_rows()) {
      const Rows line = load(&square_bits[first]);
      const Rows unsettled = hn::Xor(load(plane + first), each_row(attacker ? 0 : all_squares));
      const Rows marked = without(hn::And(load(marks + first), unsettled), hn::Or(each_row(taken), line));
      const Rows lanes = hn::IfThenZeroElse(hn::TestBit(idle_rows, line), marked);
      store(no_lanes(), marks + first);
      store(lanes, &scratch.todo[number * block_rows + first]);
      busy |= Bitboard{filled_rows(lanes)} << first;
    }
    return busy;
  }

  HWY_INLINE BlockMove& add(int man, int group, const Tile& target, Square block, Symmetry symmetry) {
    if (end_ != scratch.moves.data())
      end_[-1].ends_group = -static_cast<Row>(end_[-1].man != man || end_[-1].group != group);
    BlockMove& move = *end_++;
    move.seen = move.stored = target.block(block);
    move.pool = target.pool();
    move.image = symmetry.table();
    move.back = symmetry.inverse().table();
    move.man = static_cast<std::uint8_t>(man);
    move.group = static_cast<std::uint8_t>(group);
    return move;
  }

  // Splits the last move in two: its victim is the line man, or the lane man.
  void require_victim(Square to) {
    end_[-1].ends_group = 0;
    end_[0] = end_[-1];
    end_[-1].rows &= bit(to);
    end_++->lanes &= bit(to);
  }

  HWY_INLINE const Row* turned(const Row* words, Symmetry symmetry) {
    Row* const copy = (turned_++)->words.data();
    for (const int row : SquaresOf(busy_rows)) {
      copy[row] = words[symmetry(row)];
      if (has_duck_) copy[row + Tile::many_offset] = words[symmetry(row) + Tile::many_offset];
    }
    const Symmetry back = symmetry.inverse();
    for_vectors(busy_rows, [&](int first) HWY_ATTR {
      store(turn(load(copy + first), back), copy + first);
      if (has_duck_) store(turn(load(copy + Tile::many_offset + first), back), copy + Tile::many_offset + first);
    });
    return copy;
  }

  HWY_INLINE void add_outer_move(const Edge& edge, int number) {
    const OuterMove& outer = *edge.move;
    const auto barred = [&](int inner_man) {
      return outer.path | Bitboard{outer.stopped_by >> inner_man & 1U} << outer.to;
    };
    const bool has_block_man = pass.shape.inner == 3;
    if (has_block_man && contains(barred(2), number)) return;
    BlockMove& move =
        add(outer.man, outer.group, *edge.target, has_block_man ? outer.symmetry(number) : 0, outer.symmetry);
    move.rows = ~barred(1);
    move.lanes = ~barred(0);
    move.blockers = outer.path | bit(outer.to);
    if (!outer.symmetry.is_identity()) move.seen = turned(move.stored, outer.symmetry);
    if (outer.needs_inner_victim && !(has_block_man && number == outer.to)) require_victim(outer.to);
  }

  HWY_INLINE void add_block_man(Square from) {
    for (const Step& step : block_man_->piece->steps_from(pass.shape.to_move, from)) {
      const Bitboard blockers = step.path | bit(step.to);
      const Bitboard barred = step.mode == Mode::move_only ? blockers : step.path;
      if ((barred & occupied) != 0) continue;
      BlockMove& move = add(pass.shape.outer(), step.group, pass.across, step.to, Symmetry());
      move.rows = move.lanes = ~barred;
      move.blockers = blockers;
      if (step.mode == Mode::capture_only && !contains(occupied, step.to)) require_victim(step.to);
    }
  }

  // A rank of rows is a cache line. For the idle ones it asks for the first again, which saves a branch.
  HWY_INLINE void prefetch(const Row* block, Bitboard rows) const {
    for (int first = 0; first < block_rows; first += 8) {
      const int rank = (rows >> first & 0xff) != 0 ? first : lowest(rows) & -8;
      __builtin_prefetch(block + rank);
      if (!has_duck_) continue;
      __builtin_prefetch(block + Tile::many_offset + rank);
      __builtin_prefetch(block + Tile::places_offset + rank / 2);
    }
  }

  static HWY_INLINE void prefetch_plane(const Row* plane, Bitboard rows) {
    for (int first = 0; first < block_rows; first += 8)
      __builtin_prefetch(plane + ((rows >> first & 0xff) != 0 ? first : 0));
  }

  HWY_INLINE void prefetch_whole(const Tile& tile) const {
    const int words = has_duck_ ? Tile::places_offset + block_rows / 2 : block_rows;
    for (int word = 0; word < words; word += 8) __builtin_prefetch(tile.block(0) + word);
  }

  static HWY_INLINE void prefetch_changes(const Tile& tile) {
    __builtin_prefetch(tile.changed_rows().data());
    __builtin_prefetch(tile.changed_lanes());
  }

  bool has_duck_ = pass.variant.has_duck();
  std::array<Bitboard, 64> busy_rows_of_;
  const SweepPlan* block_man_;
  BlockMove* end_ = nullptr;
  TurnedBlock* turned_ = nullptr;
};

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
