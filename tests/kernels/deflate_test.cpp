#include <gtest/gtest.h>

#include <random>

#include "io/deflate/chunk_codec.h"

namespace ducktb {
namespace {

// Noise, runs and repeats at each distance that the encoder knows, in a mix that differs by seed.
void fill_mixed(std::span<std::uint8_t> bytes, std::mt19937& random) {
  const unsigned longest_run = 1U << random() % 11;
  const unsigned skew = random() % 3;
  for (std::size_t at = 0; at < bytes.size();) {
    const std::size_t distance = std::array<std::size_t, 4>{0, 1, 64, 4096}[random() % 4];
    for (unsigned left = 1 + random() % longest_run; left > 0 && at < bytes.size(); --left, ++at) {
      // Counting zero bits halves the chance of each value, which asks for the deepest Huffman tree.
      const unsigned noise = skew == 0 ? random() : skew == 1 ? std::countr_zero(random()) : 7;
      bytes[at] = distance != 0 && distance <= at ? bytes[at - distance] : noise;
    }
  }
}

TEST(PlaneDeflate, IsReadBackByLibdeflate) {
  std::mt19937 random(3);
  for (int round = 0; round < 120; ++round) {
    const ChunkShape shape{std::array<std::size_t, 3>{256, 4096, 32768}[round % 3], 1 + round % 2, true};
    Chunk chunk(shape);
    for (const Dataset dataset : {score_dataset, gap_dataset, square_dataset}) fill_mixed(chunk.bytes(dataset), random);
    Chunk back(shape);
    ASSERT_TRUE(inflate_chunk(deflate_chunk(chunk, round % 40 == 0 ? Compression::best : Compression::fast), back))
        << round;
    ASSERT_EQ(back.checksum(), chunk.checksum());
  }
}

}  // namespace
}  // namespace ducktb
