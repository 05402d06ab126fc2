#include "io/packed/truths.h"

#include <algorithm>

#include "io/packed/features.h"

// What Chunk::operator[] does, in loops without branches that become vectors.

namespace ducktb::packed {
namespace {

std::array<std::uint16_t, 64> numbers_in_row(const Chunk& chunk, Dataset dataset, std::size_t first) {
  std::array<std::uint16_t, 64> numbers{};
  if (dataset >= chunk.shape().datasets()) return numbers;
  for (int byte = 0; byte < chunk.shape().score_bytes; ++byte) {
    const std::uint8_t* const bytes = &chunk.bytes(dataset)[byte * chunk.shape().entries + first];
#pragma omp simd
    for (Square lane = 0; lane < 64; ++lane) numbers[lane] |= bytes[lane] << 8 * byte;
  }
  return numbers;
}

// An illegal position is never asked about.
std::int16_t rank_of_code(std::uint16_t code) {
  const auto win = static_cast<std::int16_t>(rank_of_score(Score::win(0)) + 1 - code / 2);
  const auto rank = static_cast<std::int16_t>(code % 2 != 0 ? -win : win);
  return code == code::draw ? std::int16_t{0} : rank;
}

}  // namespace

Truths::Truths(const Chunk& chunk, std::size_t first) {
  const std::array scores = numbers_in_row(chunk, score_dataset, first);
  const std::array gaps = numbers_in_row(chunk, gap_dataset, first);
#pragma omp simd
  for (Square lane = 0; lane < 64; ++lane) {
    scores_[lane] = rank_of_code(scores[lane]);
    seconds_[lane] = rank_of_code(static_cast<std::uint16_t>(code::second(scores[lane], gaps[lane])));
  }
  if (chunk.shape().duck) std::ranges::copy(chunk.bytes(square_dataset).subspan(first, 64), squares_.begin());
}

}  // namespace ducktb::packed
