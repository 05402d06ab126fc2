#include "kernels/runs/entry_run.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "../support/instruction_sets.h"
#include "table/value_runs.h"

namespace ducktb::testing {
namespace {

Entry entry_by_chance(std::mt19937& random, unsigned most_plies, unsigned squares) {
  const auto score = [&] {
    return Score::of(static_cast<int>(random() % 3) - 1, static_cast<int>(random() % (most_plies + 1)));
  };
  const Score one = score();
  const Score other = random() % 2 == 0 ? one : score();
  return Entry::of(std::min(one, other), std::max(one, other), static_cast<Square>(random() % squares));
}

Entry tidied(Entry entry) { return Entry::of(entry.score, entry.second, entry.square); }

Chunk chunk_by_chance(std::mt19937& random, const ChunkShape& shape) {
  Values values;
  values.reset(shape.entries);
  for (std::size_t at = 0; at < shape.entries; ++at) {
    const Entry entry = entry_by_chance(random, shape.score_bytes == 1 ? code::max_plies_in_a_byte : 3000, 64);
    values.set(at, shape.duck ? entry : Entry::uniform(at % 5 == 0 ? Score::illegal() : entry.score));
  }
  return {shape, values};
}

TEST(EntryRuns, AreTheChunksEntriesUnderEachSymmetry) {
  on_each_instruction_set([](std::int64_t) {
    std::mt19937 random(1);
    for (const ChunkShape shape : {ChunkShape{4096, 1, true}, {4096, 2, true}, {4096, 1, false}, {4096, 2, false}}) {
      const Chunk chunk = chunk_by_chance(random, shape);
      for (int id = 0; id < Symmetry::total; ++id)
        for (const auto& [first, stride] : {std::pair{4032, 1}, {63, 64}}) {
          const Symmetry symmetry(id);
          EntryRun run;
          load_run(chunk, first, stride, symmetry, run);
          for (Square at = 0; at < 64; ++at)
            ASSERT_EQ(tidied(run[at]), symmetry.inverse()(chunk[first + symmetry(at) * stride])) << id << ' ' << at;
        }
    }
  });
}

TEST(EntryRuns, KeepTheWorseValueForEachDuckSquare) {
  on_each_instruction_set([](std::int64_t) {
    std::mt19937 random(2);
    for (int round = 0; round < 50; ++round) {
      std::array<EntryRun, 2> runs;
      for (EntryRun& run : runs)
        for (Square at = 0; at < 64; ++at) run.set(at, entry_by_chance(random, 3, 3));
      EntryRun worst = runs[0];
      keep_worse(worst, runs[1]);
      for (Square at = 0; at < 64; ++at)
        for (Square duck = 0; duck < 4; ++duck)
          ASSERT_EQ(worst[at].given_duck_leaves(duck),
                    std::min(runs[0][at].given_duck_leaves(duck), runs[1][at].given_duck_leaves(duck)));
    }
  });
}

TEST(EntryRuns, SwappedAxesTransposeEachSquareOfBytes) {
  on_each_instruction_set([](std::int64_t) {
    std::mt19937 random(3);
    std::vector<std::uint8_t> bytes(std::size_t{3} * 4096);
    for (std::uint8_t& byte : bytes) byte = random();
    std::vector<std::uint8_t> swapped = bytes;
    swap_last_axes(swapped);
    for (std::size_t at = 0; at < bytes.size(); ++at)
      ASSERT_EQ(swapped[at], bytes[at / 4096 * 4096 + at % 64 * 64 + at / 64 % 64]) << at;
  });
}

}  // namespace
}  // namespace ducktb::testing
