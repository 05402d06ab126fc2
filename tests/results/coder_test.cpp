// Seeded properties of the coder, on entries that no game has. RC_PARAMS='seed=7 max_success=1000' tries others.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <random>

#include "../support/instruction_sets.h"
#include "../support/tables.h"
#include "io/results/encoding.h"
#include "io/results/results_writer.h"

namespace ducktb::testing {
namespace {

struct CoderCase {
  // It has every shape of chunk, and a piece that tells left from right.
  explicit CoderCase(std::uint64_t seed)
      : random(seed),
        variant(variant_of(random() % 2 == 0 ? Rules::duck : Rules::orthodox, {"X=lRnN"})),
        layout(variant, Material::parse(variant, names[random() % names.size()]).canonical()),
        number(random() % layout.chunks()),
        coding{layout, variant.has_duck(), results::questions_for(variant, layout)} {}

  Score any_score() {
    const int plies = std::array{0, 1, 7, 99, 100}[random() % 5];
    if (!variant.has_duck() && random() % 4 == 0) return Score::illegal();
    return Score::of(static_cast<int>(random() % 3) - 1, plies);
  }

  Entry any_entry() {
    const Score one = any_score();
    const Score other = variant.has_duck() ? any_score() : one;
    return Entry::of(std::min(one, other), std::max(one, other), static_cast<Square>(random() % 64));
  }

  // A pattern that a tree can learn, under anything from no noise to nothing else.
  Chunk solved_chunk() {
    const std::array kinds{any_entry(), any_entry(), any_entry()};
    const std::uint64_t noise = std::array{0, 1, 30, 1000}[random() % 4];
    Values values;
    values.reset(layout.chunk_entries());
    for (std::size_t offset = 0; offset < layout.chunk_entries(); ++offset) {
      const int apart = std::abs(file_of(static_cast<Square>(offset)) - file_of(static_cast<Square>(offset / 64)));
      values.set(offset, random() % 1000 < noise ? any_entry() : kinds[std::min(apart, 2)]);
    }
    return {{layout.chunk_entries(), 1, variant.has_duck()}, values};
  }

  // With the 8 bytes more that a reader needs.
  Bytes encoded(const Chunk& solved) const {
    const std::vector<results::Row> rows = results::rows_of(layout, number);
    Bytes bytes = results::encode_chunk(variant, layout, number, rows, results::without_depths(solved, rows));
    bytes.resize(bytes.size() + 8);
    return bytes;
  }
  results::CodedChunk reader_of(const Bytes& bytes) const {
    return {coding, number, ByteSpan(bytes).first(bytes.size() - 8)};
  }
  Index first() const { return number * layout.chunk_entries(); }

  static constexpr std::array names = {"KvK", "KRvK", "KPvKP", "KXvKB", "KRvKP", "KQRvKR", "KRPvKRN", "KQRBvKRN"};
  std::mt19937_64 random;
  Variant variant;
  Layout layout;
  Index number;
  results::Coding coding;
};

void check_coder(const char* property, void (*check)(CoderCase&)) {
  ::setenv("RC_PARAMS", "seed=1 max_success=40", 0);  // NOLINT(concurrency-mt-unsafe): no thread runs yet
  EXPECT_TRUE(rc::check(property, [&] {
    CoderCase tried(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    check(tried);
  }));
}

TEST(ResultsCoder, GivesBackWhatItWasGiven) {
  check_coder("whole and entry by entry", [](CoderCase& tried) {
    const Chunk solved = tried.solved_chunk();
    const Bytes bytes = tried.encoded(solved);
    const Chunk whole = tried.reader_of(bytes).chunk().value_or(Chunk(solved.shape()));
    RC_ASSERT(whole.checksum() ==
              results::without_depths(solved, results::rows_of(tried.layout, tried.number)).checksum());
    for (Index offset = tried.random() % 7; offset < tried.layout.chunk_entries(); offset += 7) {
      const bool is_position = tried.layout.position_at(tried.first() + offset).has_value();
      const Entry expected = is_position ? as_result(solved[offset]) : Entry();
      if (whole[offset] != expected) RC_FAIL("the chunk differs");
      if (is_position && tried.reader_of(bytes).entry(tried.first() + offset) != expected) RC_FAIL("an entry differs");
    }
  });
}

TEST(ResultsCoder, WritesAndReadsAlikeWithEachInstructionSet) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    CoderCase tried(seed);
    const Chunk solved = tried.solved_chunk();
    const Bytes bytes = tried.encoded(solved);
    const std::uint64_t checksum = tried.reader_of(bytes).chunk().value_or(solved).checksum();
    on_each_instruction_set([&](std::int64_t /*target*/) {
      EXPECT_TRUE(tried.encoded(solved) == bytes) << seed;
      EXPECT_EQ(tried.reader_of(bytes).chunk().value_or(Chunk(solved.shape())).checksum(), checksum) << seed;
    });
  }
}

TEST(ResultsCoder, RefusesAChunkInAnotherPlace) {
  check_coder("with the next number", [](CoderCase& tried) {
    const Bytes bytes = tried.encoded(tried.solved_chunk());
    const results::CodedChunk moved(tried.coding, tried.number ^ 1, ByteSpan(bytes).first(bytes.size() - 8));
    RC_ASSERT(!moved.chunk().has_value());
  });
}

TEST(ResultsCoder, ReadsChangedBytesAlikeInBothWaysOrRefusesThem) {
  check_coder("with checks that were forged to fit", [](CoderCase& tried) {
    const Bytes sound = tried.encoded(tried.solved_chunk());
    for (int trial = 0; trial < 10; ++trial) {
      Bytes bytes = sound;
      bytes[tried.random() % std::min<std::size_t>(bytes.size() - 8, 200 << trial)] ^= 1 << tried.random() % 8;
      RC_ASSERT(!tried.reader_of(bytes).is_intact());
      results::seal_chunk(tried.coding, tried.number, std::span(bytes).first(bytes.size() - 8));
      const std::optional<Chunk> whole = tried.reader_of(bytes).chunk();
      const Index offset = tried.random() % tried.layout.chunk_entries();
      if (!tried.layout.position_at(tried.first() + offset)) continue;
      const std::optional<Entry> entry = tried.reader_of(bytes).entry(tried.first() + offset);
      if (whole && entry != (*whole)[offset]) RC_FAIL("the two ways differ");
    }
  });
}

}  // namespace
}  // namespace ducktb::testing
