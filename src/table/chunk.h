#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "table/score.h"

namespace ducktb {

// The numbers in a file's datasets; docs/format.md defines them.
namespace code {

constexpr unsigned draw = 0;
constexpr unsigned illegal = 1;
constexpr unsigned win(int plies) { return 2 * plies + 2; }
constexpr unsigned loss(int plies) { return 2 * plies + 3; }
constexpr int max_plies_in_a_byte = 126;

constexpr unsigned of(Score score) {
  return score.is_draw()      ? draw
         : score.is_illegal() ? illegal
         : score.is_win()     ? win(score.plies())
                              : loss(score.plies());
}

constexpr Score to_score(unsigned code) {
  if (code == illegal) return Score::illegal();
  return Score::of(static_cast<int>(code != draw) - 2 * static_cast<int>(code % 2), static_cast<int>(code / 2) - 1);
}

// `second` is stored as its distance from `score`, which takes a bit less than the score itself would:
// 0 the same, 1 a draw, 2k the same result but k plies better, 2n + 3 a win in n where `score` is no win.
constexpr unsigned gap(unsigned score, unsigned second) {
  if (second == score) return 0;
  if (second == draw) return 1;
  if (score == draw || (score ^ second) % 2 != 0) return second + 1;
  return score > second ? score - second : second - score;
}

constexpr unsigned second(unsigned score, unsigned gap) {
  const unsigned same_result = score - gap + score % 2 * 2 * gap;
  return same_result + gap % 2 * (gap - 1 - same_result);
}

}  // namespace code

// A run of entries as score codes, one array a field: what a solver hands over.
struct Values {
  std::vector<std::uint16_t> score;
  std::vector<std::uint16_t> second;
  std::vector<std::uint8_t> square;  // 0 where the scores are equal

  // All draws, which is also what an index without a position holds.
  void reset(std::size_t entries);
  void set(std::size_t offset, Entry entry);
  Entry get(std::size_t offset) const {
    return Entry::of(code::to_score(score[offset]), code::to_score(second[offset]), square[offset]);
  }
};

struct ChunkShape {
  std::size_t entries = 0;
  int score_bytes = 1;  // 2 if the table has more than code::max_plies_in_a_byte plies
  bool duck = true;     // orthodox tables have the dataset `score` alone

  int datasets() const { return duck ? 3 : 1; }
  std::size_t bytes() const { return entries * (duck ? 2 * score_bytes + 1 : score_bytes); }
};

enum Dataset : std::uint8_t { score_dataset, gap_dataset, square_dataset };

// One chunk of each dataset, inflated. Two-byte numbers are shuffled: all low bytes, then all high bytes.
class Chunk {
 public:
  explicit Chunk(const ChunkShape& shape) : shape_(shape), bytes_(shape.bytes()) {}
  // Takes shape.entries values, from `first` on.
  Chunk(const ChunkShape& shape, const Values& values, std::size_t first = 0);

  const ChunkShape& shape() const { return shape_; }
  std::span<std::uint8_t> bytes(Dataset dataset) { return {bytes_.data() + start(dataset), length(dataset)}; }
  std::span<const std::uint8_t> bytes(Dataset dataset) const {
    return {bytes_.data() + start(dataset), length(dataset)};
  }

  Entry operator[](std::size_t offset) const {
    const unsigned score = number(score_dataset, offset);
    const unsigned gap = shape_.duck ? number(gap_dataset, offset) : 0;
    const unsigned square = shape_.duck ? bytes_[start(square_dataset) + offset] & 63 : 0;
    // Chosen by arithmetic, since a branch on whether there is an exception would often be guessed wrong.
    return {code::to_score(score), code::to_score(code::second(score, gap)),
            static_cast<std::uint8_t>(square + static_cast<unsigned>(gap == 0) * (no_square - square))};
  }

  Values values() const;
  // Of the numbers, so it does not depend on how they are compressed.
  std::uint64_t checksum() const;

 private:
  std::size_t start(Dataset dataset) const { return dataset * shape_.entries * shape_.score_bytes; }
  std::size_t length(Dataset dataset) const {
    return shape_.entries * (dataset == square_dataset ? 1 : shape_.score_bytes);
  }
  unsigned number(Dataset dataset, std::size_t offset) const {
    const std::uint8_t* low = &bytes_[start(dataset) + offset];
    return shape_.score_bytes == 1 ? *low : *low | low[shape_.entries] << 8;
  }

  ChunkShape shape_;
  std::vector<std::uint8_t> bytes_;
};

// XXH3, 64 bits.
std::uint64_t checksum_of(std::span<const std::uint8_t> bytes);
// A table's checksum: that of its chunks' checksums, in order and little-endian.
std::uint64_t table_checksum(std::span<const std::uint64_t> chunk_checksums);

}  // namespace ducktb
