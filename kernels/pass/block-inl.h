// One block of a pass: what is to be merged, and where its moves lead. Highway compiles this once for each instruction
// set.
#if defined(DUCKTB_KERNELS_BLOCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_BLOCK_INL
#undef DUCKTB_KERNELS_BLOCK_INL
#else
#define DUCKTB_KERNELS_BLOCK_INL
#endif

#include "kernels/pass/block_moves-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

class Block {
 public:
  Block(const TilePass& tile_pass, Workspace::Scratch& memory)
      : pass(tile_pass),
        scratch(memory),
        line_man(plan_if_moving(pass.shape.line_man())),
        lane_man(plan_if_moving(pass.shape.lane_man())),
        moves(pass, memory, line_man, pass.shape.inner == 3 ? plan_if_moving(pass.shape.outer()) : nullptr) {}

  // Turns the tile's marks into the entries to merge, and returns the blocks that have some.
  // If it `tests`, test(number, lanes, rows) takes out lanes that cannot change, and returns the rows that have some
  // left.
  template <class Test>
  HWY_INLINE Bitboard take_marks(bool tests, Test&& test) {
    Bitboard marked_blocks = 0;
    for (int number = 0; number < pass.shape.blocks(); ++number) {
      const Bitboard marked = busy_rows_of_[number] = marked_rows(number);
      if (marked == 0) continue;
      if (!contains(pass.blocks, number)) {
        std::fill_n(&scratch.marks[std::size_t{block_rows} * number], block_rows, 0);
        continue;
      }
      marked_blocks |= bit(number);
      prefetch_plane(settled_plane(number), marked);
    }
    Bitboard busy_blocks = 0;
    for (const int number : SquaresOf(marked_blocks)) {
      busy_rows_of_[number] = take_block_marks(number, busy_rows_of_[number]);
      if (tests) prefetch_plane(pass.across.block(number) + Tile::many_offset, busy_rows_of_[number]);
    }
    for (const int number : SquaresOf(marked_blocks)) {
      if (tests) busy_rows_of_[number] = test(number, &scratch.todo[number * block_rows], busy_rows_of_[number]);
      busy_blocks |= static_cast<Bitboard>(busy_rows_of_[number] != 0) << number;
    }
    blocks_to_prefetch_ = pass.shape.inner == 3 ? busy_blocks : 0;
    for (int lead = 0; lead < block_rows / vector_rows(); ++lead) prefetch_next_vector();
    return busy_blocks;
  }

  // The planes are far larger than the cache. So for each vector that is merged, the targets of a later one are asked
  // for: a few lines at a time, since a core can wait for only a dozen.
  HWY_INLINE void prefetch_next_vector() {
    if (rows_to_prefetch_ == 0) {
      if (blocks_to_prefetch_ == 0) return;
      aim_prefetches(lowest(blocks_to_prefetch_));
      blocks_to_prefetch_ &= blocks_to_prefetch_ - 1;
    }
    const int first = lowest(rows_to_prefetch_) & -vector_rows();
    rows_to_prefetch_ &= ~(((Bitboard{1} << vector_rows()) - 1) << first);
    for (const ComingBlock& block : coming_) prefetch_rank(block.planes, first ^ block.row_flips);
  }

  // A tile of one block has none before it, so all that it reads is asked for before the marking.
  HWY_INLINE void prefetch_tile() const {
    for (const BoundLink& link : pass.links) prefetch_changes(*link.target);
    prefetch_changes(pass.across);
    prefetch_whole(pass.own.block(0));
    prefetch_whole(pass.across.block(0));
    for (const BoundLink& link : pass.links) prefetch_whole(link.target->block(0));
  }

  HWY_INLINE void enter(int number) {
    first_row = number * block_rows;
    occupied = pass.shape.occupied(number);
    own = pass.own.block(number);
    across = pass.across.block(number);
    todo = &scratch.todo[first_row];
    busy_rows = busy_rows_of_[number];
    moves.enter(number, busy_rows);
  }

  const TilePass& pass;
  Workspace::Scratch& scratch;
  const MovePlan* line_man;  // null if he is the other side's
  const MovePlan* lane_man;
  BlockMoves moves;
  int first_row = 0;
  Bitboard occupied = 0;  // by all but those two
  Bitboard busy_rows = 0;
  Row* todo = nullptr;
  const Row* own = nullptr;
  const Row* across = nullptr;

 private:
  const MovePlan* plan_if_moving(int man) const {
    return pass.shape.men[man].color == pass.shape.to_move ? &pass.inner_men[man - pass.shape.outer()] : nullptr;
  }

  HWY_INLINE Bitboard marked_rows(int number) const {
    Bitboard rows = 0;
    for (int first = 0; first < block_rows; first += vector_rows())
      rows |= Bitboard{filled_rows(load(&scratch.marks[number * block_rows + first]))} << first;
    return rows;
  }

  // An attacker's entry can change no more once `any` is clear, and a defender's once `many` is set.
  HWY_INLINE const Row* settled_plane(int number) const {
    return pass.own.block(number) + (pass.role == Role::attacker ? 0 : Tile::many_offset);
  }

  HWY_INLINE Bitboard take_block_marks(int number, Bitboard marked_rows) const {
    Row* const marks = &scratch.marks[std::size_t{block_rows} * number];
    const Bitboard taken = pass.shape.occupied(number);
    const Bitboard twins = pass.shape.has_twins() ? ~(bit(number) - 1) : 0;
    const Rows idle_rows = each_row(pass.shape.has_positions(number) ? taken | twins : all_squares);
    const bool attacker = pass.role == Role::attacker;
    const Row* const plane = settled_plane(number);
    Bitboard busy = 0;
    for (int first = 0; first < block_rows; first += vector_rows()) {
      const Rows line = load(&square_bits[first]);
      const Rows unsettled =
          hn::Xor(load(plane + rank_or_first(marked_rows, first)), each_row(attacker ? 0 : all_squares));
      const Rows marked = without(hn::And(load(marks + first), unsettled), hn::Or(each_row(taken), line));
      const Rows lanes = hn::IfThenZeroElse(hn::TestBit(idle_rows, line), marked);
      store(no_lanes(), marks + first);
      store(lanes, &scratch.todo[number * block_rows + first]);
      busy |= Bitboard{filled_rows(lanes)} << first;
    }
    return busy;
  }

  HWY_INLINE void aim_prefetches(int number) {
    rows_to_prefetch_ = busy_rows_of_[number];
    ComingBlock* end = scratch.coming.data();
    for (const BoundLink& link : pass.links) {
      const Symmetry symmetry = link.move->symmetry;
      const Row* const planes = link.target->block(symmetry(number));
      if (symmetry.transposes())
        prefetch_whole(planes);
      else
        *end++ = {planes, static_cast<std::size_t>(symmetry(0))};
    }
    *end++ = {pass.across.block(number), 0};
    *end++ = {pass.own.block(number), 0};
    coming_ = {scratch.coming.data(), end};
  }

  // A rank of rows is a cache line.
  HWY_INLINE void prefetch_rank(const Row* block, std::size_t row) const {
    __builtin_prefetch(block + row);
    if (!has_duck_) return;
    __builtin_prefetch(block + Tile::many_offset + row);
    if (has_places_) __builtin_prefetch(block + Tile::places_offset + row / 2);
  }

  // Ranks with none of these rows are left out of the cache, and no branch decides it.
  static HWY_INLINE int rank_or_first(Bitboard rows, int first) {
    return (rows >> (first & 56) & 0xff) != 0 ? first : lowest(rows) & 56;
  }

  static HWY_INLINE void prefetch_plane(const Row* plane, Bitboard rows) {
    for (int first = 0; first < block_rows; first += 8) __builtin_prefetch(plane + rank_or_first(rows, first));
  }

  HWY_INLINE void prefetch_whole(const Row* block) const {
    const int words = block_rows + (has_duck_ ? block_rows : 0) + (has_places_ ? block_rows / 2 : 0);
    for (int word = 0; word < words; word += 8) __builtin_prefetch(block + word);
  }

  static HWY_INLINE void prefetch_changes(const Tile& tile) {
    __builtin_prefetch(tile.changed_rows().data());
    __builtin_prefetch(tile.changed_lanes());
  }

  bool has_duck_ = pass.variant.has_duck();
  bool has_places_ = pass.own.keeps() == Squares::packed;
  std::array<Bitboard, 64> busy_rows_of_;
  Bitboard blocks_to_prefetch_ = 0;
  Bitboard rows_to_prefetch_ = 0;
  std::span<const ComingBlock> coming_;
};

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
