#include "kernels/runs/entry_run.h"

#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/runs/entry_run.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using RunBytes = std::array<std::uint8_t, 64>;

HWY_INLINE RunBytes gather_bytes(const std::uint8_t* first, std::size_t stride, const std::uint8_t* order) {
  RunBytes bytes;
#if HWY_TARGET != HWY_SCALAR
  const hn::CappedTag<std::uint8_t, 64> tag;
  if (stride == 1) {
    for (std::size_t at = 0; at < 64; at += hn::Lanes(tag)) {
      const auto places = hn::LoadU(tag, order + at);
      // A vector looks bytes up among 16, and so asks each quarter of the run.
      const auto in_quarter = [&](std::size_t quarter) HWY_ATTR {
        alignas(16) std::array<std::uint8_t, 16> table;
        std::memcpy(table.data(), first + 16 * quarter, table.size());
        return hn::TableLookupBytes(hn::LoadDup128(tag, table.data()), hn::And(places, hn::Set(tag, 15)));
      };
      const auto odd = hn::TestBit(places, hn::Set(tag, 16));
      hn::StoreU(
          hn::IfThenElse(hn::TestBit(places, hn::Set(tag, 32)), hn::IfThenElse(odd, in_quarter(3), in_quarter(2)),
                         hn::IfThenElse(odd, in_quarter(1), in_quarter(0))),
          tag, &bytes[at]);
    }
    return bytes;
  }
#endif
  for (std::size_t at = 0; at < 64; ++at) bytes[at] = first[order[at] * stride];
  return bytes;
}

using Codes = hn::CappedTag<std::uint16_t, 32>;

HWY_INLINE hn::Vec<Codes> join_bytes(const std::uint8_t* low, const std::uint8_t* high) {
  const hn::Rebind<std::uint8_t, Codes> bytes;
  return hn::Or(hn::PromoteTo(Codes(), hn::LoadU(bytes, low)),
                hn::ShiftLeft<8>(hn::PromoteTo(Codes(), hn::LoadU(bytes, high))));
}

// code::second for a vector.
HWY_INLINE hn::Vec<Codes> second_codes(hn::Vec<Codes> score, hn::Vec<Codes> gap) {
  const auto one = hn::Set(Codes(), 1);
  const auto same_result = hn::IfThenElse(hn::TestBit(score, one), hn::Add(score, gap), hn::Sub(score, gap));
  return hn::IfThenElse(hn::TestBit(gap, one), hn::Sub(gap, one), same_result);
}

// code::to_score for a vector.
HWY_INLINE hn::Vec<Codes> scores_of(hn::Vec<Codes> codes) {
  const auto none = hn::Zero(Codes());
  const auto win = hn::Sub(hn::Set(Codes(), std::bit_cast<std::uint16_t>(Score::illegal())), hn::ShiftRight<1>(codes));
  const auto lost = hn::AndNot(hn::Eq(codes, hn::Set(Codes(), code::illegal)), hn::TestBit(codes, hn::Set(Codes(), 1)));
  return hn::IfThenZeroElse(hn::Eq(codes, none), hn::IfThenElse(lost, hn::Sub(none, win), win));
}

inline void gather_run(const Chunk& chunk, std::size_t first, std::size_t stride, Symmetry symmetry, EntryRun& run) {
  static constexpr RunBytes zeros{};
  const ChunkShape& shape = chunk.shape();
  std::array<RunBytes, 5> gathered;
  const auto plane = [&](Dataset dataset, int byte) HWY_ATTR {
    if (dataset >= shape.datasets() || byte >= shape.score_bytes) return zeros.data();
    const std::uint8_t* stored = &chunk.bytes(dataset)[byte * shape.entries + first];
    if (stride == 1 && symmetry.is_identity()) return stored;
    const RunBytes& bytes = gathered[2 * dataset + byte] = gather_bytes(stored, stride, symmetry.table());
    return bytes.data();
  };
  const std::array<const std::uint8_t*, 5> bytes{plane(score_dataset, 0), plane(score_dataset, 1),
                                                 plane(gap_dataset, 0), plane(gap_dataset, 1),
                                                 plane(square_dataset, 0)};
  const hn::RebindToSigned<Codes> numbers;
  for (std::size_t at = 0; at < 64; at += hn::Lanes(Codes())) {
    const auto codes = join_bytes(bytes[0] + at, bytes[1] + at);
    const auto score = scores_of(codes);
    const auto second = shape.duck ? scores_of(second_codes(codes, join_bytes(bytes[2] + at, bytes[3] + at))) : score;
    hn::StoreU(hn::BitCast(numbers, score), numbers, numbers_of(run.score) + at);
    hn::StoreU(hn::BitCast(numbers, second), numbers, numbers_of(run.second) + at);
  }
  RunBytes squares;
  std::memcpy(squares.data(), bytes[4], squares.size());
  for (std::uint8_t& square : squares) square &= 63;
  run.square =
      symmetry.is_identity() || !shape.duck ? squares : gather_bytes(symmetry.inverse().table(), 1, squares.data());
}

inline void merge_runs(EntryRun& worst, const EntryRun& other) {
  using Numbers = std::array<std::int16_t, 64>;
  auto scores = std::bit_cast<Numbers>(worst.score);
  auto seconds = std::bit_cast<Numbers>(worst.second);
  const auto other_scores = std::bit_cast<Numbers>(other.score);
  const auto other_seconds = std::bit_cast<Numbers>(other.second);
  const auto least = [](std::int16_t one, std::int16_t two) HWY_ATTR { return one < two ? one : two; };
#pragma omp simd
  for (std::size_t at = 0; at < 64; ++at) {
    const std::uint8_t square = worst.square[at];
    const std::uint8_t other_square = other.square[at];
    const std::int16_t score = scores[at];
    const std::int16_t other_score = other_scores[at];
    const std::int16_t second = least(seconds[at], other_seconds[at]);
    seconds[at] = square == other_square ? second : least(second, score < other_score ? other_score : score);
    scores[at] = least(score, other_score);
    worst.square[at] = other_score < score ? other_square : square;
  }
  worst.score = std::bit_cast<decltype(worst.score)>(scores);
  worst.second = std::bit_cast<decltype(worst.second)>(seconds);
}

inline Bitboard find_between(const std::array<Score, 64>& scores, Score least, Score most) {
  const hn::CappedTag<std::int16_t, 32> tag;
  const auto numbers = std::bit_cast<std::array<std::int16_t, 64>>(scores);
  Bitboard outside = 0;
  for (std::size_t at = 0; at < 64; at += hn::Lanes(tag)) {
    const auto some = hn::LoadU(tag, &numbers[at]);
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(tag,
                      hn::Or(hn::Lt(some, hn::Set(tag, std::bit_cast<std::int16_t>(least))),
                             hn::Gt(some, hn::Set(tag, std::bit_cast<std::int16_t>(most)))),
                      bits.data());
    outside |= std::bit_cast<Bitboard>(bits) << at;
  }
  return ~outside;
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ducktb {

HWY_EXPORT(gather_run);
HWY_EXPORT(merge_runs);
HWY_EXPORT(find_between);

void load_run(const Chunk& chunk, std::size_t first, std::size_t stride, Symmetry symmetry, EntryRun& run) {
  HWY_DYNAMIC_DISPATCH(gather_run)(chunk, first, stride, symmetry, run);
}

void keep_worse(EntryRun& worst, const EntryRun& other) { HWY_DYNAMIC_DISPATCH(merge_runs)(worst, other); }

Bitboard scores_between(const std::array<Score, 64>& scores, Score least, Score most) {
  return HWY_DYNAMIC_DISPATCH(find_between)(scores, least, most);
}

}  // namespace ducktb
#endif
