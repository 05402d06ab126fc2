// The sieve: settles the entries of a block whose survivors can be counted without naming them, and lists the good
// moves of the rest. Highway compiles this once for each instruction set.
#if defined(DUCKTB_KERNELS_SIEVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_SIEVE_INL
#undef DUCKTB_KERNELS_SIEVE_INL
#else
#define DUCKTB_KERNELS_SIEVE_INL
#endif

#include "kernels/pass/set_list-inl.h"
#include "kernels/pass/two_rays-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// Many squares survive if all good moves lie on one ray, and the nearest has two empty blockers or more.
struct OneRay {
  Rows& unclear;
  Rows& so_far;

  HWY_INLINE void add_near(Rows good) const { unclear = hn::Or(unclear, good); }
  HWY_INLINE void add_ray(Rows good) const {
    unclear = hn::OrAnd(unclear, so_far, good);
    so_far = hn::Or(so_far, good);
  }
};

// The tests and the list of good moves for one vector of rows.
class VectorSieve {
 public:
  HWY_INLINE VectorSieve(const Block& block, int first, const Rows& open, const TwoRays& two_rays,
                         const OneRay& one_ray)
      : block_(block),
        first_(first),
        open_(open),
        two_rays_(two_rays),
        one_ray_(one_ray),
        begin_(block.scratch.good_vectors.data()),
        end_(begin_) {}

  HWY_INLINE void add_block_moves() {
    std::size_t number = block_.moves.first_number();
    block_.moves.for_each_man([&](std::span<const BlockMove> moves) HWY_ATTR {
      const auto may_be_good = [&](std::size_t index)
                                   HWY_ATTR { return hn::And(open_, load(moves[index].seen + first_)); };
      add_man(moves.size(), may_be_good, [&](std::size_t index, auto&& add) HWY_ATTR {
        const BlockMove& move = moves[index];
        add(number + index, move, move.seen + first_, possible_lanes(move, first_, open_), each_row(move.near),
            each_row(move.unblockable));
      });
      number += moves.size();
    });
    const auto near_victim = hn::TestBit(each_row(block_.moves.rows_near_victim()), load(&square_bits[first_]));
    one_ray_.add_near(hn::IfThenElseZero(near_victim, one_ray_.so_far));
  }

  HWY_INLINE void add_line_man(const MovePlan& plan) {
    const Row* const rows = block_.across + first_;
    const std::span<const RankHop> tried = plan.hops_by_rank[first_ / 8];
    const auto may_be_good = [&](std::size_t index) HWY_ATTR {
      return hn::And(without(open_, load(tried[index].must_be_empty + first_)), load(rows + tried[index].delta));
    };
    const Rows still = each_row(block_.occupied);
    add_man(tried.size(), may_be_good, [&, hops = plan.hops.data()](std::size_t index, auto&& add) HWY_ATTR {
      const Hop& hop = hops[tried[index].hop];
      const Rows capturing = capturing_lanes(hop_targets(hop, first_), still);
      const Rows allowed = hn::And(open_, hn::Or(capturing, each_row(hop.need_not_capture)));
      const Rows near = hn::OrAnd(each_row(hop.passes_none), capturing, each_row(hop.passes_one_at_most));
      add(tried[index].hop, hop, rows + hop.delta, clear_lanes(hop, first_, allowed, still), near,
          hn::And(capturing, each_row(hop.passes_none)));
    });
  }

  // His moves are not listed. Returns the lanes in which he has a good one.
  HWY_INLINE Rows add_lane_man(const MovePlan& plan) const {
    const Rows any = load(block_.across + first_);
    const Rows many = load(block_.across + Tile::many_offset + first_);
    const bool tested = block_.pass.role == Role::defender;  // by test_inner_men
    Rows has_good = no_lanes();
    for_lane_rays(plan, with_line_man(block_.occupied, first_), [&](const auto& ray) HWY_ATTR {
      const Rows first_hop = ray.first_hop(any);
      const Rows good = ray.any_hop(first_hop);
      one_ray_.add_near(hn::OrAnd(first_hop, good, ray.before(ray.before(ray.occupied))));
      one_ray_.add_ray(good);
      has_good = hn::Or(has_good, good);
      if (!tested) two_rays_.add_lane_ray(ray, many);
    });
    return has_good;
  }

  HWY_INLINE void list_rows(Rows unclear, SetList& full, SetList& partial) const {
    for (const GoodVector& listed : std::span(begin_, end_)) {
      const std::uint32_t label = listed.label;
      const Rows full_lanes = hn::And(load(listed.full.rows.data()), unclear);
      const Rows good_lanes = hn::And(load(listed.good.rows.data()), unclear);
      full.add_filled(full_lanes, label);
      partial.add_filled(without(good_lanes, full_lanes), label);
    }
  }

 private:
  // Most moves are good nowhere in a vector, so a short loop first picks those for which may_be_good(index) has a lane.
  // For each of them, describe(index, add) calls add().
  template <class MayBeGood, class Describe>
  HWY_INLINE void add_man(std::size_t moves, MayBeGood&& may_be_good, Describe&& describe) {
    Rows last_ray = no_lanes();
    Rows last_group = no_lanes();
    Rows earlier_rays = one_ray_.so_far;
    const auto add = [&](std::size_t number, const auto& move, const Row* targets, Rows possible, Rows near,
                         Rows unblockable) HWY_ATTR {
      const Rows good = hn::And(possible, load(targets));
      const Rows full = hn::And(possible, load(targets + Tile::many_offset));
      two_rays_.add_move(full, unblockable, each_row(move.group), last_group);
      const Rows ray = each_row(move.ray);
      earlier_rays = hn::IfThenElse(hn::Ne(ray, last_ray), one_ray_.so_far, earlier_rays);
      last_ray = ray;
      one_ray_.unclear = hn::OrAnd(one_ray_.unclear, good, hn::Or(earlier_rays, near));
      one_ray_.so_far = hn::Or(one_ray_.so_far, good);
      store(good, end_->good.rows.data());
      store(full, end_->full.rows.data());
      end_++->label = static_cast<std::uint32_t>(number * block_rows + first_);
    };
    for (std::size_t first = 0; first < moves; first += 64) {
      std::uint64_t hopeful = 0;
      for (std::size_t index = std::min<std::size_t>(moves, first + 64); index-- > first;)
        hopeful = 2 * hopeful + static_cast<std::uint64_t>(!is_empty(may_be_good(index)));
      for (const int index : SquaresOf(hopeful)) describe(first + index, add);
    }
    two_rays_.end_man();
  }

  const Block& block_;
  int first_;
  const Rows& open_;
  const TwoRays& two_rays_;
  const OneRay& one_ray_;
  GoodVector* begin_;
  GoodVector* end_;
};

// What the sieve leaves to be done in a block. Its scratch memory holds the lanes.
struct Sifted {
  SetList full;
  SetList partial;
  Bitboard lane_man_rows = 0;
  Bitboard rows = 0;  // that change, or may
};

// A square that leaves no move survives for neither role, so such entries must not be settled by their good moves.
inline std::span<const Stalemate> stalemates_of(const Block& block) {
  const std::span<const Stalemate> all = block.pass.stalemates;
  return {std::ranges::lower_bound(all, block.first_row, {}, &Stalemate::row),
          std::ranges::lower_bound(all, block.first_row + block_rows, {}, &Stalemate::row)};
}

HWY_INLINE Rows stalemate_lanes(const Block& block, int first) {
  if (HWY_LIKELY(block.pass.stalemates.empty())) return no_lanes();
  BlockRows lanes{};
  for (const Stalemate& stalemate : stalemates_of(block)) lanes[stalemate.row % block_rows] |= bit(stalemate.lane);
  return load(&lanes[first]);
}

HWY_NOINLINE HWY_FLATTEN inline Sifted sift(Block& block) {
  Workspace::Scratch& scratch = block.scratch;
  SetList full(scratch.full);
  SetList partial(scratch.partial);
  Bitboard lane_man_rows = 0;
  Bitboard rows = 0;
  for_vectors(block.busy_rows, [&](int first) HWY_ATTR {
    block.prefetch_next_vector();
    Rows open = load(block.todo + first);
    if (block.pass.role == Role::defender) {
      open = test_block_moves(block, first, open);
      if (is_empty(open)) return;
    }
    Rows doomed = no_lanes();
    Rows full_so_far = no_lanes();
    Rows full_earlier = no_lanes();
    Rows unclear = stalemate_lanes(block, first);
    Rows good_so_far = no_lanes();
    const TwoRays two_rays{doomed, full_so_far, full_earlier};
    const OneRay one_ray{unclear, good_so_far};
    VectorSieve sieve(block, first, open, two_rays, one_ray);
    sieve.add_block_moves();
    if (block.line_man != nullptr) sieve.add_line_man(*block.line_man);
    const Rows lane_man_good = block.lane_man != nullptr ? sieve.add_lane_man(*block.lane_man) : no_lanes();

    const Rows alive = without(open, doomed);
    unclear = hn::And(unclear, alive);
    const Rows spared = without(alive, unclear);
    store(unclear, &scratch.unclear[first]);
    store(spared, &scratch.spared[first]);
    store(hn::And(unclear, lane_man_good), &scratch.lane_man_good[first]);
    lane_man_rows |= Bitboard{filled_rows(hn::And(unclear, lane_man_good))} << first;
    const Rows flips =
        hn::Or(hn::Xor(spared, load(block.own + first)), hn::Xor(spared, load(block.own + Tile::many_offset + first)));
    rows |= Bitboard{filled_rows(hn::OrAnd(unclear, flips, open))} << first;
    if (!is_empty(unclear)) sieve.list_rows(unclear, full, partial);
  });
  return {full, partial, lane_man_rows, rows};
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
