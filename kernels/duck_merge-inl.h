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

// Lists the vectors in which a move is good, among the lanes that the two-ray test left open.
struct GoodMoves {
  const Rows& open;
  Rows& touched;
  VectorRows* vectors;
  std::uint32_t* labels;
  std::size_t count;
  unsigned first;
  HWY_INLINE void operator()(unsigned move, Rows hits) {
    const Rows lanes = hn::And(hits, open);
    touched = hn::Or(touched, lanes);
    store(lanes, vectors[count].rows.data());
    labels[count] = move * block_rows + first;
    count += static_cast<std::size_t>(!is_empty(lanes));
  }
  HWY_INLINE void end_group() const {}
};

// Highway's Compress would do, but g++ 12 has it copy a table of 2 KiB at each call.
HWY_INLINE std::size_t list_filled_rows(const VectorRows& vector, std::uint64_t label, Row* rows,
                                        std::uint64_t* labels) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const __m512i lanes = load(vector.rows.data()).raw;
  const __m512i numbered = hn::Add(each_row(label), hn::Iota(Tag(), 0)).raw;
  const __mmask8 filled = _mm512_test_epi64_mask(lanes, lanes);
  _mm512_storeu_si512(rows, _mm512_mask_compress_epi64(lanes, filled, lanes));
  _mm512_storeu_si512(labels, _mm512_mask_compress_epi64(numbered, filled, numbered));
  return count(filled);
#else
  std::size_t size = 0;
  for (int row = 0; row < vector_rows(); ++row) {
    rows[size] = vector.rows[row];
    labels[size] = label + row;
    size += static_cast<std::size_t>(vector.rows[row] != 0);
  }
  return size;
#endif
}

// The square of an entry's sole survivor as a set, or no square if it has many.
HWY_INLINE Bitboard placement(const Row* block, const std::uint8_t* pool, int line, Square lane,
                              const std::uint8_t* back) {
  const Row sole = block[line] & ~block[line + Tile::many_offset];
  const Row is_sole = sole >> lane & 1;
  const std::size_t place = Tile::place(block, line) + count(sole & (bit(lane) - 1));
  const Square square = pool[place & -is_sole] & 63;
  return is_sole << (back != nullptr ? back[square] : square);
}

// A few lanes of each row are open, and no pattern tells which. So the work is done in stages over a whole block,
// each a flat loop that takes no branch on the data.
class DuckMerge {
 public:
  DuckMerge(const Block& block, Changes& changes) : block_(block), scratch_(block.scratch), changes_(changes) {}

  HWY_INLINE void merge() {
    Bitboard open_rows = 0;
    for_vectors(block_.busy_rows, [&](int first) HWY_ATTR {
      const Rows open = pass_two_ray_test(first);
      store(open, &scratch_.open[first]);
      store(no_lanes(), &scratch_.touched[first]);
      open_rows |= Bitboard{filled_rows(open)} << first;
    });
    if (open_rows != 0) {
      intersect_block_moves(open_rows);
      if (block_.line_man != nullptr) intersect_line_man(*block_.line_man, open_rows);
      if (block_.lane_man != nullptr) intersect_lane_man(*block_.lane_man, open_rows);
      if (HWY_UNLIKELY(!block_.pass.stalemates.empty())) remove_stalemates();
    }
    for (const int line : SquaresOf(block_.pass.role == Role::attacker ? block_.busy_rows : open_rows))
      finish_row(line);
  }

 private:
  HWY_INLINE Rows occupied(int first) const { return hn::Or(each_row(block_.occupied), load(&square_bits[first])); }

  HWY_INLINE Rows pass_two_ray_test(int first) const {
    const Rows todo = load(block_.todo + first);
    Rows so_far = no_lanes();
    Rows earlier = no_lanes();
    Rows twice = no_lanes();
    TwoRays sink{so_far, earlier, twice};
    int man = -1;
    for (const BlockMove& move : block_.moves()) {
      if (move.man != man) sink.end_man();
      man = move.man;
      sink(0, block_move_hits(move, Tile::many_offset, first));
      earlier = hn::OrAnd(earlier, so_far, each_row(move.ends_group));
    }
    const Row* const many = block_.across + Tile::many_offset;
    if (block_.line_man != nullptr) {
      sink.end_man();
      sweep_line_man(*block_.line_man, many, first, block_.occupied, sink);
    }
    if (block_.lane_man != nullptr) {
      sink.end_man();
      sweep_lane_man(*block_.lane_man, load(many + first), occupied(first), sink);
    }
    return without(todo, twice);
  }

  // Lists the rows in which sweep(first, sink) finds a good move, and returns how many there are.
  template <class Sweep>
  HWY_INLINE std::size_t list_good_moves(Bitboard open_rows, Sweep&& sweep) const {
    VectorRows* const vectors = scratch_.good.vectors.data();
    std::uint32_t* const labels = scratch_.good.vector_labels.data();
    std::size_t listed = 0;
    for_vectors(open_rows, [&](int first) HWY_ATTR {
      const Rows open = load(&scratch_.open[first]);
      Rows touched = load(&scratch_.touched[first]);
      GoodMoves sink{open, touched, vectors, labels, listed, static_cast<unsigned>(first)};
      sweep(first, sink);
      listed = sink.count;
      store(touched, &scratch_.touched[first]);
    });
    Row* const rows = scratch_.good.rows.data();
    std::uint64_t* const row_labels = scratch_.good.row_labels.data();
    std::size_t size = 0;
    for (std::size_t i = 0; i < listed; ++i)
      size += list_filled_rows(vectors[i], labels[i], rows + size, row_labels + size);
    return size;
  }

  // Keeps, of each entry's survivors, those that spares(move, line, lane) gives: a good move's blockers and its
  // target's sole survivor. Each round takes one lane from every listed row, and drops the rows that are done.
  template <class Spares>
  HWY_INLINE void intersect(std::size_t size, Spares&& spares) const {
    Row* const HWY_RESTRICT rows = scratch_.good.rows.data();
    std::uint64_t* const HWY_RESTRICT labels = scratch_.good.row_labels.data();
    Bitboard* const HWY_RESTRICT survivors = scratch_.survivors.data();
    while (size != 0) {
      std::size_t kept = 0;
      for (std::size_t i = 0; i < size; ++i) {
        const Row lanes = rows[i];
        const std::uint64_t label = labels[i];
        rows[kept] = lanes & (lanes - 1);
        labels[kept] = label;
        kept += static_cast<std::size_t>(more_than_one(lanes));
        const std::size_t line = label % block_rows;
        survivors[line * 64 + lowest(lanes)] &= spares(label / block_rows, line, lowest(lanes));
      }
      size = kept;
    }
  }

  HWY_INLINE void intersect_block_moves(Bitboard open_rows) const {
    const std::span<const BlockMove> moves = block_.moves();
    const std::size_t size = list_good_moves(open_rows, [&](int first, GoodMoves& sink) HWY_ATTR {
      for (unsigned move = 0; move < moves.size(); ++move) sink(move, block_move_hits(moves[move], 0, first));
    });
    // Other tiles' squares are rarely in the cache, and this loop is short enough to have many on their way.
    for (std::size_t i = 0; i < size; ++i) {
      const std::uint64_t label = scratch_.good.row_labels[i];
      const BlockMove& move = moves[label / block_rows];
      const int line = label % block_rows;
      const bool has_sole = (scratch_.good.rows[i] & ~move.seen[line + Tile::many_offset]) != 0;
      __builtin_prefetch(move.pool +
                         (Tile::place(move.stored, move.image[line]) & -static_cast<std::uint32_t>(has_sole)));
    }
    intersect(size, [moves](std::size_t index, int line, Square lane) HWY_ATTR {
      const BlockMove& move = moves[index];
      if (move.back == nullptr) __builtin_unreachable();
      return move.blockers | placement(move.stored, move.pool, move.image[line], move.image[lane], move.back);
    });
  }

  HWY_INLINE void intersect_line_man(const SweepPlan& plan, Bitboard open_rows) const {
    const Row* const across = block_.across;
    const std::size_t size = list_good_moves(open_rows, [&](int first, GoodMoves& sink) HWY_ATTR {
      sweep_line_man(plan, across, first, block_.occupied, sink);
    });
    intersect(size, [across, hops = plan.hops.data(), pool = block_.pass.across.pool()](std::size_t hop, int line,
                                                                                        Square lane) HWY_ATTR {
      return hops[hop].blockers[line] | placement(across, pool, line + hops[hop].delta, lane, nullptr);
    });
  }

  HWY_INLINE void intersect_lane_man(const SweepPlan& plan, Bitboard open_rows) const {
    const Row* const across = block_.across;
    const std::size_t size = list_good_moves(open_rows, [&](int first, GoodMoves& sink) HWY_ATTR {
      sweep_lane_man(plan, load(across + first), occupied(first), sink);
    });
    intersect(size, [across, hops = plan.hops.data(), pool = block_.pass.across.pool()](std::size_t hop, int line,
                                                                                        Square lane) HWY_ATTR {
      return hops[hop].blockers[lane] | placement(across, pool, line, lane + hops[hop].delta, nullptr);
    });
  }

  // A square that leaves no move wins for the mover, so it survives for neither role.
  void remove_stalemates() const {
    const std::span<const Stalemate> all = block_.pass.stalemates;
    const auto begin = std::ranges::lower_bound(all, block_.first_row, {}, &Stalemate::row);
    for (auto at = begin; at != all.end() && at->row < block_.first_row + block_rows; ++at) {
      const int line = at->row % block_rows;
      if (!contains(block_.busy_rows, line) || !contains(scratch_.open[line], at->lane)) continue;
      scratch_.survivors[line * 64 + at->lane] &= ~at->ducks;
      scratch_.touched[line] |= bit(at->lane);
    }
  }

  HWY_INLINE void finish_row(int line) {
    const Row old_any = block_.own[line];
    const Row old_many = block_.own[line + Tile::many_offset];
    const Row had_no_square = ~old_any | old_many;
    const Bitboard empty = ~(block_.occupied | bit(line));
    const Row touched = scratch_.touched[line];
    // A lane with no good move keeps every square.
    Row any = scratch_.open[line] & ~touched;
    Row many = any;
    Bitboard* const survivors = &scratch_.survivors[std::size_t{64} * line];
    std::uint8_t* const squares = changes_.squares.data();
    std::size_t square_count = changes_.square_count;
    for (const Square lane : SquaresOf(touched)) {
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
    const Row todo = block_.todo[line];
    changes_.add(block_.first_row + line, (any ^ old_any) & todo, (many ^ old_many) & todo);
  }

  const Block& block_;
  Workspace::Scratch& scratch_;
  Changes& changes_;
};

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
