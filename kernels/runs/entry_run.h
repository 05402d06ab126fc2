#pragma once

#include <array>

#include "table/chunk.h"
#include "table/symmetry.h"

namespace ducktb {

// The entries of 64 positions that differ in one man's square.
struct alignas(64) EntryRun {
  std::array<Score, 64> score;
  std::array<Score, 64> second;
  std::array<std::uint8_t, 64> square;  // means nothing where the scores are equal

  Entry operator[](Square at) const { return {score[at], second[at], square[at]}; }
  void set(Square at, Entry entry) {
    score[at] = entry.score;
    second[at] = entry.second;
    square[at] = entry.square;
  }
  void fill(Entry entry) {
    score.fill(entry.score);
    second.fill(entry.second);
    square.fill(entry.square);
  }
};

// For vector loads and stores: these numbers compare as the scores do.
inline std::int16_t* numbers_of(std::array<Score, 64>& scores) {
  return reinterpret_cast<std::int16_t*>(scores.data());
}
inline const std::int16_t* numbers_of(const std::array<Score, 64>& scores) {
  return reinterpret_cast<const std::int16_t*>(scores.data());
}

// Reads the entries at first + symmetry(square) * stride, and turns their Duck squares back.
void load_run(const Chunk& chunk, std::size_t first, std::size_t stride, Symmetry symmetry, EntryRun& run);
// Of two promotions the mover takes the one that leaves the opponent less, for each Duck square.
void keep_worse(EntryRun& worst, const EntryRun& other);
// The places of those from `least` to `most`, both included.
Bitboard scores_between(const std::array<Score, 64>& scores, Score least, Score most);

}  // namespace ducktb
