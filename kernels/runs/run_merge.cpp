// Stepping back a ply reverses the order of scores and nothing else. So the merge is done on the opponent's scores, of
// which the mover takes the least, and only its result is stepped back. Score::illegal(), the greatest, is "no move".
#include "kernels/runs/run_merge.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/runs/run_merge.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE::run_merge {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t most_lanes = 32;
using Tag = hn::CappedTag<std::int16_t, most_lanes>;
using Vector = hn::Vec<Tag>;
using Mask = decltype(hn::FirstN(Tag(), 0));
using Numbers = std::array<std::int16_t, most_lanes>;

HWY_INLINE Vector all(int number) { return hn::Set(Tag(), static_cast<std::int16_t>(number)); }
HWY_INLINE Vector all(Score score) { return all(std::bit_cast<std::int16_t>(score)); }
HWY_INLINE Vector load(const std::array<Score, 64>& scores, std::size_t at) {
  return hn::LoadU(Tag(), numbers_of(scores) + at);
}
HWY_INLINE Vector load(const std::array<std::uint8_t, 64>& squares, std::size_t at) {
  return hn::PromoteTo(Tag(), hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), &squares[at]));
}

// Byte `index` of `bytes`, in the low half of each lane.
HWY_INLINE Vector byte_of(std::uint64_t bytes, Vector index) {
#if HWY_TARGET == HWY_SCALAR
  return all(static_cast<int>(bytes >> 8 * hn::GetLane(index) & 255));
#else
  return hn::TableLookupBytes(hn::BitCast(Tag(), hn::Set(hn::Repartition<std::uint64_t, Tag>(), bytes)), index);
#endif
}
HWY_INLINE Vector rank_of(Vector squares) { return hn::ShiftRight<3>(squares); }
HWY_INLINE Vector file_bit_of(Vector squares) {
  return hn::And(byte_of(0x8040201008040201, hn::And(squares, all(7))), all(255));
}

// Also makes the targets illegal where their move is not possible.
HWY_INLINE Vector common_score(std::span<MoveRun> moves, std::size_t at, bool duck) {
  Vector least = all(Score::illegal());
  for (MoveRun& move : moves) {
    const auto bits = std::bit_cast<std::array<std::uint8_t, 8>>(move.lanes >> at);
    const Mask possible = hn::LoadMaskBits(Tag(), bits.data());
    const Vector score = hn::IfThenElse(possible, load(move.target.score, at), all(Score::illegal()));
    least = hn::Min(least, score);
    if (!duck) continue;
    const Vector second = hn::IfThenElse(possible, load(move.target.second, at), score);
    hn::StoreU(score, Tag(), numbers_of(move.target.score) + at);
    hn::StoreU(second, Tag(), numbers_of(move.target.second) + at);
  }
  return least;
}

// Where the Duck makes this move fail, or do worse.
HWY_INLINE Bitboard weak_squares(const MoveRun& move, Square lane) {
  const auto placement = static_cast<Bitboard>(move.target.score[lane] != move.target.second[lane]);
  return std::rotl(move.blockers, move.of_lane_man ? lane : 0) | placement << (move.target.square[lane] & 63);
}

// An exception is a weak square of every move that gives the common score. The first and the last of them will do.
HWY_INLINE void find_candidates(std::span<const MoveRun> moves, std::size_t at, Vector common, Bitboard taken,
                                std::array<Bitboard, most_lanes>& candidates) {
  Vector first = all(static_cast<int>(moves.size()) - 1);
  Vector last = all(0);
  Vector number = all(0);
  for (const MoveRun& move : moves) {
    const Mask best = hn::Eq(load(move.target.score, at), common);
    first = hn::IfThenElse(best, hn::Min(first, number), first);
    last = hn::IfThenElse(best, number, last);
    number = hn::Add(number, all(1));
  }
  Numbers firsts;
  Numbers lasts;
  hn::StoreU(first, Tag(), firsts.data());
  hn::StoreU(last, Tag(), lasts.data());
  for (std::size_t place = 0; place < hn::Lanes(Tag()); ++place) {
    const auto lane = static_cast<Square>(at + place);
    const Bitboard empty = contains(taken, lane) ? 0 : ~(taken | bit(lane));
    candidates[place] = weak_squares(moves[firsts[place]], lane) & weak_squares(moves[lasts[place]], lane) & empty;
  }
}

// The least that the mover can leave, with the Duck on a square of each lane's own.
HWY_INLINE Vector score_with_duck(std::span<const MoveRun> moves, std::size_t at, Vector duck) {
  const Vector from_lane = hn::And(hn::Sub(duck, hn::Iota(Tag(), static_cast<std::int16_t>(at))), all(63));
  const Vector rank = rank_of(duck);
  const Vector file = file_bit_of(duck);
  const Vector rank_from_lane = rank_of(from_lane);
  const Vector file_from_lane = file_bit_of(from_lane);
  Vector least = all(Score::illegal());
  for (const MoveRun& move : moves) {
    const Vector blocked = move.of_lane_man ? hn::And(byte_of(move.blockers, rank_from_lane), file_from_lane)
                                            : hn::And(byte_of(move.blockers, rank), file);
    const Vector score = hn::IfThenElse(hn::Eq(duck, load(move.target.square, at)), load(move.target.second, at),
                                        load(move.target.score, at));
    least = hn::Min(least, hn::IfThenElse(hn::Eq(blocked, all(0)), score, all(Score::illegal())));
  }
  return least;
}

// Raises `score` and `second`, which come as the common score, to the two greatest over all Duck squares.
HWY_INLINE void find_exceptions(std::span<const MoveRun> moves, std::size_t at, Bitboard taken, Vector& score,
                                Vector& second, Vector& square) {
  std::array<Bitboard, most_lanes> candidates;
  find_candidates(moves, at, score, taken, candidates);
  for (;;) {
    Numbers next;
    Bitboard any = 0;
    for (std::size_t place = 0; place < hn::Lanes(Tag()); ++place) {
      any |= candidates[place];
      next[place] = static_cast<std::int16_t>(lowest(candidates[place]));
      candidates[place] &= candidates[place] - 1;
    }
    if (any == 0) return;
    const Vector duck = hn::LoadU(Tag(), next.data());
    const Vector found = score_with_duck(moves, at, hn::And(duck, all(63)));
    // A square that leaves no move is the best there is for the mover.
    const Mask counts = hn::And(hn::Lt(duck, all(no_square)), hn::Lt(found, all(Score::illegal())));
    const Vector value = hn::IfThenElse(counts, found, second);
    second = hn::Max(second, hn::Min(score, value));
    square = hn::IfThenElse(hn::Gt(value, score), duck, square);
    score = hn::Max(score, value);
  }
}

// code::of(score.step_back().within(most_plies)), and a draw for no move.
HWY_INLINE Vector code_one_ply_back(Vector score, int most_plies) {
  const Vector plies = hn::Sub(all(Score::illegal()), hn::Abs(score));
  const Vector code = hn::Add(hn::Add(plies, plies), hn::IfThenElse(hn::Gt(score, all(0)), all(3), all(2)));
  return hn::IfThenZeroElse(hn::Or(hn::Eq(plies, all(0)), hn::Gt(plies, all(most_plies))), code);
}

inline Bitboard merge_lanes(std::span<MoveRun> moves, Bitboard taken, RunRules rules, Values& values,
                            std::size_t first) {
  if (moves.empty()) return all_squares;
  const hn::RebindToUnsigned<Tag> codes;
  const hn::Rebind<std::uint8_t, Tag> bytes;
  Bitboard stuck = 0;
  for (std::size_t at = 0; at < 64; at += hn::Lanes(Tag())) {
    Vector score = common_score(moves, at, rules.duck);
    Vector second = score;
    Vector square = all(0);
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(Tag(), hn::Eq(score, all(Score::illegal())), bits.data());
    stuck |= std::bit_cast<Bitboard>(bits) << at;
    if (rules.duck) find_exceptions(moves, at, taken, score, second, square);

    score = code_one_ply_back(score, rules.most_plies);
    second = code_one_ply_back(second, rules.most_plies);
    hn::StoreU(hn::BitCast(codes, score), codes, &values.score[first + at]);
    hn::StoreU(hn::BitCast(codes, second), codes, &values.second[first + at]);
    hn::StoreU(hn::DemoteTo(bytes, hn::IfThenZeroElse(hn::Eq(score, second), square)), bytes,
               &values.square[first + at]);
  }
  return stuck;
}

}  // namespace ducktb::HWY_NAMESPACE::run_merge

namespace ducktb::HWY_NAMESPACE {
using run_merge::merge_lanes;
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ducktb {

HWY_EXPORT(merge_lanes);

Bitboard merge_moves(std::span<MoveRun> moves, Bitboard taken, RunRules rules, Values& values, std::size_t first) {
  return HWY_DYNAMIC_DISPATCH(merge_lanes)(moves, taken, rules, values, first);
}

}  // namespace ducktb
#endif
