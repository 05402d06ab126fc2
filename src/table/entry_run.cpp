#include "table/entry_run.h"

#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "table/entry_run.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

using RunBytes = std::array<std::uint8_t, 64>;

HWY_INLINE RunBytes gather_bytes(const std::uint8_t* first, std::size_t stride, const std::uint8_t* order) {
  RunBytes bytes;
#if HWY_TARGET != HWY_SCALAR
  namespace hn = hwy::HWY_NAMESPACE;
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

// code::to_score in 16 bits and without its branch, so that a loop over it is vectorised.
HWY_INLINE std::int16_t flat_score(std::uint16_t code) {
  const auto win = static_cast<std::int16_t>(std::bit_cast<std::int16_t>(Score::illegal()) - (code >> 1));
  const auto signed_score = static_cast<std::int16_t>((((code & 1) != 0) & (code != code::illegal)) ? -win : win);
  return code == code::draw ? std::int16_t{0} : signed_score;
}

inline void gather_run(const Chunk& chunk, std::size_t first, std::size_t stride, Symmetry symmetry, EntryRun& run) {
  const ChunkShape& shape = chunk.shape();
  const auto plane = [&](Dataset dataset, int byte) HWY_ATTR {
    if (dataset >= shape.datasets() || byte >= shape.score_bytes) return RunBytes{};
    return gather_bytes(&chunk.bytes(dataset)[byte * shape.entries + first], stride, symmetry.table());
  };
  const std::array<RunBytes, 4> bytes{plane(score_dataset, 0), plane(score_dataset, 1), plane(gap_dataset, 0),
                                      plane(gap_dataset, 1)};
  RunBytes squares = plane(square_dataset, 0);
  std::array<std::int16_t, 64> scores;
  std::array<std::int16_t, 64> seconds;
#pragma omp simd
  for (std::size_t at = 0; at < 64; ++at) {
    const auto score = static_cast<std::uint16_t>(bytes[0][at] | bytes[1][at] << 8);
    const auto gap = static_cast<std::uint16_t>(bytes[2][at] | bytes[3][at] << 8);
    scores[at] = flat_score(score);
    seconds[at] = flat_score(static_cast<std::uint16_t>(code::second(score, gap)));
    squares[at] &= 63;
  }
  run.score = std::bit_cast<decltype(run.score)>(scores);
  run.second = std::bit_cast<decltype(run.second)>(seconds);
  run.square = gather_bytes(symmetry.inverse().table(), 1, squares.data());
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

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ducktb {

HWY_EXPORT(gather_run);
HWY_EXPORT(merge_runs);

void load_run(const Chunk& chunk, std::size_t first, std::size_t stride, Symmetry symmetry, EntryRun& run) {
  HWY_DYNAMIC_DISPATCH(gather_run)(chunk, first, stride, symmetry, run);
}

void keep_worse(EntryRun& worst, const EntryRun& other) { HWY_DYNAMIC_DISPATCH(merge_runs)(worst, other); }

}  // namespace ducktb
#endif
