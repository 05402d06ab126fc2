// The forward pass under Duck rules: which Duck squares survive the good moves. Highway compiles this once for each
// instruction set.
#if defined(DUCKTB_KERNELS_DUCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_DUCK_INL
#undef DUCKTB_KERNELS_DUCK_INL
#else
#define DUCKTB_KERNELS_DUCK_INL
#endif

#include "kernels/two_rays-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// Lists the vectors in which a move is good, among the lanes that are open.
struct GoodMoves {
  const Rows& open;
  Rows& touched;
  Row* vectors;
  std::uint32_t* labels;
  std::size_t count;
  unsigned first;
  HWY_INLINE void operator()(unsigned move, Rows hits) {
    const Rows lanes = hn::And(hits, open);
    touched = hn::Or(touched, lanes);
    store(lanes, vectors + count * vector_rows());
    labels[count] = move * block_rows + first;
    count += static_cast<std::size_t>(!is_empty(lanes));
  }
  HWY_INLINE void end_group() const {}
};

// The rows in which a move is good: the lanes, and the move times 64 plus the row.
struct GoodRows {
  Row* lanes;
  std::uint64_t* labels;
  std::size_t size;
};

// Highway's Compress would do, but g++ 12 has it copy a table of 2 KiB at each call.
HWY_INLINE std::size_t list_filled_rows(const Row* vector, std::uint64_t label, Row* rows, std::uint64_t* labels) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const __m512i lanes = load(vector).raw;
  const __m512i numbered = hn::Add(each_row(label), hn::Iota(Tag(), 0)).raw;
  const __mmask8 filled = _mm512_test_epi64_mask(lanes, lanes);
  _mm512_storeu_si512(rows, _mm512_mask_compress_epi64(lanes, filled, lanes));
  _mm512_storeu_si512(labels, _mm512_mask_compress_epi64(numbered, filled, numbered));
  return count(filled);
#else
  std::size_t size = 0;
  for (int row = 0; row < vector_rows(); ++row) {
    rows[size] = vector[row];
    labels[size] = label + row;
    size += static_cast<std::size_t>(vector[row] != 0);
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
    open_rows_ = open_lanes();
    if (open_rows_ == 0) return;
    intersect_block_moves();
    if (block_.line_man != nullptr) intersect_line_man(*block_.line_man);
    if (block_.lane_man != nullptr) intersect_lane_man(*block_.lane_man);
    if (HWY_UNLIKELY(!block_.pass.stalemates.empty())) remove_stalemates();
    for (const int line : SquaresOf(open_rows_)) finish_row(line);
  }

 private:
  HWY_INLINE Rows occupied(int first) const { return hn::Or(each_row(block_.occupied), load(&square_bits[first])); }

  // Returns the rows that have lanes to merge. The two-ray test is for the defender: an attacker seldom gains two
  // such moves at one ply. A defender's entry that fails it does not change.
  HWY_INLINE Bitboard open_lanes() const {
    const Bitboard busy = block_.busy_rows;
    const Bitboard rows = block_.pass.role == Role::attacker ? busy : test_block_moves(block_, block_.todo, busy);
    for_vectors(rows, [&](int first) HWY_ATTR { store(no_lanes(), &scratch_.touched[first]); });
    return rows;
  }

  // Lists the rows in which sweep(first, sink) finds a good move.
  template <class Sweep>
  HWY_INLINE GoodRows list_good_moves(Sweep&& sweep) const {
    Row* const vectors = scratch_.good.vectors.data()->rows.data();
    std::uint32_t* const labels = scratch_.good.vector_labels.data();
    std::size_t listed = 0;
    for_vectors(open_rows_, [&](int first) HWY_ATTR {
      const Rows open = load(block_.todo + first);
      Rows touched = load(&scratch_.touched[first]);
      GoodMoves sink{open, touched, vectors, labels, listed, static_cast<unsigned>(first)};
      sweep(first, sink);
      listed = sink.count;
      store(touched, &scratch_.touched[first]);
    });
    GoodRows good{scratch_.good.rows.data(), scratch_.good.row_labels.data(), 0};
    for (std::size_t i = 0; i < listed; ++i)
      good.size +=
          list_filled_rows(vectors + i * vector_rows(), labels[i], good.lanes + good.size, good.labels + good.size);
    return good;
  }

  // Keeps, of each entry's survivors, those that spares(move, line, lane) gives: a good move's blockers and its
  // target's sole survivor. Each round takes one lane from every listed row, and drops the rows that are done.
  template <class Spares>
  HWY_INLINE void intersect(GoodRows good, Spares&& spares) const {
    Row* const HWY_RESTRICT rows = good.lanes;
    std::uint64_t* const HWY_RESTRICT labels = good.labels;
    Bitboard* const HWY_RESTRICT survivors = scratch_.survivors.data();
    for (std::size_t size = good.size; size != 0;) {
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

  HWY_INLINE void intersect_block_moves() const {
    const std::span<const BlockMove> moves = block_.moves();
    const GoodRows good = list_good_moves([&](int first, GoodMoves& sink) HWY_ATTR {
      for (unsigned move = 0; move < moves.size(); ++move) sink(move, block_move_hits(moves[move], 0, first));
    });
    // Other tiles' squares are rarely in the cache, and this loop is short enough to have many on their way.
    for (std::size_t i = 0; i < good.size; ++i) {
      const BlockMove& move = moves[good.labels[i] / block_rows];
      const int line = good.labels[i] % block_rows;
      const bool has_sole = (good.lanes[i] & ~move.seen[line + Tile::many_offset]) != 0;
      __builtin_prefetch(move.pool +
                         (Tile::place(move.stored, move.image[line]) & -static_cast<std::uint32_t>(has_sole)));
    }
    intersect(good, [moves](std::size_t index, int line, Square lane) HWY_ATTR {
      const BlockMove& move = moves[index];
      if (move.back == nullptr) __builtin_unreachable();
      return move.blockers | placement(move.stored, move.pool, move.image[line], move.image[lane], move.back);
    });
  }

  HWY_INLINE void intersect_line_man(const SweepPlan& plan) const {
    const Row* const across = block_.across;
    const GoodRows good = list_good_moves([&](int first, GoodMoves& sink)
                                              HWY_ATTR { sweep_line_man(plan, across, first, block_.occupied, sink); });
    intersect(good, [across, hops = plan.hops.data(), pool = block_.pass.across.pool()](std::size_t hop, int line,
                                                                                        Square lane) HWY_ATTR {
      return hops[hop].blockers[line] | placement(across, pool, line + hops[hop].delta, lane, nullptr);
    });
  }

  HWY_INLINE void intersect_lane_man(const SweepPlan& plan) const {
    const Row* const across = block_.across;
    const GoodRows good = list_good_moves([&](int first, GoodMoves& sink) HWY_ATTR {
      sweep_lane_man(plan, load(across + first), occupied(first), sink);
    });
    intersect(good, [across, hops = plan.hops.data(), pool = block_.pass.across.pool()](std::size_t hop, int line,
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
      if (!contains(open_rows_, line) || !contains(block_.todo[line], at->lane)) continue;
      scratch_.survivors[line * 64 + at->lane] &= ~at->ducks;
      scratch_.touched[line] |= bit(at->lane);
    }
  }

  HWY_INLINE void finish_row(int line) {
    const Row old_any = block_.own[line];
    const Row old_many = block_.own[line + Tile::many_offset];
    const Row had_no_square = ~old_any | old_many;
    const Bitboard empty = ~(block_.occupied | bit(line));
    const Row todo = block_.todo[line];
    const Row touched = scratch_.touched[line];
    // A lane with no good move keeps every square.
    Row any = todo & ~touched;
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
    changes_.add(block_.first_row + line, (any ^ old_any) & todo, (many ^ old_many) & todo);
  }

  const Block& block_;
  Workspace::Scratch& scratch_;
  Changes& changes_;
  Bitboard open_rows_ = 0;
};

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
