// The forward pass under Duck rules: which Duck squares survive the good moves. Highway compiles this once for each
// instruction set.
#if defined(DUCKTB_KERNELS_DUCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_DUCK_INL
#undef DUCKTB_KERNELS_DUCK_INL
#else
#define DUCKTB_KERNELS_DUCK_INL
#endif

#include "kernels/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// Two fully good moves of one man that share no square leave no survivor.
struct TwoRays {
  Rows& so_far;
  Rows& in_earlier_groups;
  Rows& twice;
  HWY_INLINE void operator()(int /*move*/, Rows hits) const {
    twice = hn::OrAnd(twice, in_earlier_groups, hits);
    so_far = hn::Or(so_far, hits);
  }
  HWY_INLINE void end_group() const { in_earlier_groups = so_far; }
  HWY_INLINE void end_man() const { in_earlier_groups = so_far = no_lanes(); }
};

// Notes where each move is good, among the lanes that the two-ray test left open.
struct GoodMoves {
  const Rows& open;
  Rows& touched;
  VectorRows* good;
  std::uint8_t* good_rows;
  HWY_INLINE void operator()(int move, Rows hits) const {
    const Rows lanes = hn::And(hits, open);
    touched = hn::Or(touched, lanes);
    store(lanes, good[move].rows.data());
    good_rows[move] = filled_rows(lanes);
  }
  HWY_INLINE void end_group() const {}
};

class DuckMerge {
 public:
  DuckMerge(const Block& block, Changes& changes)
      : block_(block), scratch_(block.scratch), changes_(changes), stalemates_(block.pass.stalemates) {}

  HWY_INLINE void merge_vector(int first) {
    first_ = first;
    const Rows todo = load(&scratch_.todo[first]);
    const Rows open = pass_two_ray_test(todo);
    Rows touched = no_lanes();
    if (!is_empty(open))
      intersect_good_moves(open, touched);
    else if (block_.pass.role == Role::defender)
      return;

    // A lane with no good move keeps every square.
    store(without(open, touched), any_.rows.data());
    many_ = any_;
    store(touched, touched_.rows.data());
    if (HWY_UNLIKELY(!stalemates_.empty())) remove_stalemates();
    for (const int row : SquaresOf(filled_rows(todo))) finish_row(row);
  }

 private:
  HWY_INLINE Rows row_occupied() const { return hn::Or(each_row(block_.occupied), load(&square_bits[first_])); }

  HWY_INLINE Rows pass_two_ray_test(Rows todo) const {
    Rows so_far = no_lanes();
    Rows earlier = no_lanes();
    Rows twice = no_lanes();
    TwoRays sink{so_far, earlier, twice};
    int man = -1;
    for (const BlockMove& move : block_.moves()) {
      if (move.man != man) sink.end_man();
      man = move.man;
      sink(0, block_move_hits(move, Tile::many_offset, first_));
      earlier = hn::OrAnd(earlier, so_far, each_row(move.ends_group));
    }
    const Row* const many = block_.across + Tile::many_offset;
    if (block_.line_man != nullptr && !is_empty(without(todo, twice))) {
      sink.end_man();
      sweep_line_man(*block_.line_man, many, first_, block_.occupied, sink);
    }
    if (block_.lane_man != nullptr && !is_empty(without(todo, twice))) {
      sink.end_man();
      sweep_lane_man(*block_.lane_man, load(many + first_), row_occupied(), sink);
    }
    return without(todo, twice);
  }

  // Calls visit(move, row, lanes) for what GoodMoves noted, and clears the notes.
  template <class Visit>
  HWY_INLINE void for_good_moves(std::size_t moves, Visit&& visit) const {
    for (std::size_t first = 0; first < moves; first += 8) {
      std::uint64_t noted = 0;
      std::memcpy(&noted, &scratch_.good_rows[first], sizeof noted);
      std::memset(&scratch_.good_rows[first], 0, sizeof noted);
      for (const int slot : SquaresOf(noted))
        visit(first + slot / 8, slot % 8, scratch_.good[first + slot / 8].rows[slot % 8]);
    }
  }

  // A good move leaves its blockers and, if its target has a sole survivor, that square.
  template <class TargetLane, class Blockers, class Back>
  HWY_INLINE void narrow(int row, Row lanes, const Tile& target, int target_row, TargetLane target_lane,
                         Blockers blockers, Back back) const {
    Bitboard* const survivors = &scratch_.survivors[row * 64];
    const Row sole = target.sole(target_row);
    const std::uint8_t* const squares = target.squares(target_row);
    do {
      const Square lane = lowest(lanes);
      const Square there = target_lane(lane);
      const Square placement = back(squares[count(sole & (bit(there) - 1))] & 63);
      survivors[lane] &= blockers(lane) | (sole >> there & 1) << placement;
      lanes &= lanes - 1;
    } while (lanes != 0);
  }

  HWY_INLINE void intersect_good_moves(const Rows& open, Rows& touched) const {
    GoodMoves sink{open, touched, scratch_.good.data(), scratch_.good_rows.data()};
    const auto same = [](Square square) { return square; };
    const Tile& across = block_.pass.across;
    const int first_row = block_.first_row + first_;

    const std::span<const BlockMove> moves = block_.moves();
    for (std::size_t move = 0; move < moves.size(); ++move) sink(move, block_move_hits(moves[move], 0, first_));
    for_good_moves(moves.size(), [&](std::size_t index, int row, Row lanes) HWY_ATTR {
      const BlockMove& move = moves[index];
      narrow(
          row, lanes, *move.target, move.first_row + move.symmetry(first_ + row), move.symmetry,
          [blockers = move.blockers](Square) { return blockers; }, move.symmetry.inverse());
    });
    if (const SweepPlan* plan = block_.line_man) {
      sweep_line_man(*plan, block_.across, first_, block_.occupied, sink);
      for_good_moves(plan->hops.size(), [&](std::size_t index, int row, Row lanes) HWY_ATTR {
        const Hop& hop = plan->hops[index];
        narrow(
            row, lanes, across, first_row + row + hop.delta, same,
            [blockers = hop.blockers[first_ + row]](Square) { return blockers; }, same);
      });
    }
    if (const SweepPlan* plan = block_.lane_man) {
      sweep_lane_man(*plan, load(block_.across + first_), row_occupied(), sink);
      for_good_moves(plan->hops.size(), [&](std::size_t index, int row, Row lanes) HWY_ATTR {
        const Hop& hop = plan->hops[index];
        narrow(
            row, lanes, across, first_row + row, [delta = hop.delta](Square lane) { return lane + delta; },
            [&hop](Square lane) { return hop.blockers[lane]; }, same);
      });
    }
  }

  // A square that leaves no move wins for the mover, so it survives for neither role.
  void remove_stalemates() {
    const int first_row = block_.first_row + first_;
    const auto begin = std::ranges::lower_bound(stalemates_, first_row, {}, &Stalemate::row);
    for (auto at = begin; at != stalemates_.end() && at->row < first_row + vector_rows(); ++at) {
      const int row = at->row - first_row;
      if (!contains(any_.rows[row] | touched_.rows[row], at->lane)) continue;
      scratch_.survivors[row * 64 + at->lane] &= ~at->ducks;
      touched_.rows[row] |= bit(at->lane);
      many_.rows[row] = any_.rows[row] &= ~bit(at->lane);
    }
  }

  HWY_INLINE void finish_row(int row) {
    const int line = first_ + row;
    const Row old_any = block_.own[line];
    const Row old_many = block_.own[line + Tile::many_offset];
    const Row had_no_square = ~old_any | old_many;
    const Bitboard empty = ~(block_.occupied | bit(line));
    Row any = any_.rows[row];
    Row many = many_.rows[row];
    Bitboard* const survivors = &scratch_.survivors[row * 64];
    std::uint8_t* const squares = changes_.squares.data();
    std::size_t square_count = changes_.square_count;
    for (const Square lane : SquaresOf(touched_.rows[row])) {
      const Bitboard left = survivors[lane] & empty & ~bit(lane);
      survivors[lane] = all_squares;
      const auto one_or_more = static_cast<Row>(left != 0);
      const auto two_or_more = static_cast<Row>(more_than_one(left));
      any |= one_or_more << lane;
      many |= two_or_more << lane;
      squares[square_count] = static_cast<std::uint8_t>(lowest(left));
      square_count += (one_or_more ^ two_or_more) & had_no_square >> lane;
    }
    changes_.square_count = static_cast<int>(square_count);
    const Row todo = scratch_.todo[line];
    changes_.add(block_.first_row + line, (any ^ old_any) & todo, (many ^ old_many) & todo);
  }

  const Block& block_;
  Workspace::Scratch& scratch_;
  Changes& changes_;
  std::span<const Stalemate> stalemates_;
  int first_ = 0;
  VectorRows any_{};
  VectorRows many_{};
  VectorRows touched_{};
};

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
