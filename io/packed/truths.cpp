#include "io/packed/truths.h"

#include <algorithm>
#include <cstring>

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

using Codes = std::uint16_t __attribute__((vector_size(16)));

// An illegal position is never asked about.
Codes ranks_of_codes(Codes codes) {
  const Codes win = std::uint16_t{rank_of_score(Score::win(0)) + 1} - codes / 2;
  return codes == 0 ? Codes{} : codes % 2 != 0 ? -win : win;
}

}  // namespace

Truths::Truths(const Chunk& chunk, std::size_t first) {
  const std::array scores = numbers_in_row(chunk, score_dataset, first);
  const std::array gaps = numbers_in_row(chunk, gap_dataset, first);
  for (Square lane = 0; lane < 64; lane += sizeof(Codes) / 2) {
    Codes score;
    Codes gap;
    std::memcpy(&score, &scores[lane], sizeof score);
    std::memcpy(&gap, &gaps[lane], sizeof gap);
    const Codes second = ranks_of_codes(gap % 2 != 0 ? gap - 1 : score % 2 != 0 ? score + gap : score - gap);
    score = ranks_of_codes(score);
    std::memcpy(&scores_[lane], &score, sizeof score);
    std::memcpy(&seconds_[lane], &second, sizeof second);
  }
  if (chunk.shape().duck) std::ranges::copy(chunk.bytes(square_dataset).subspan(first, 64), squares_.begin());
}

}  // namespace ducktb::packed
