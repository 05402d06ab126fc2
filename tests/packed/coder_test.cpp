#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "../support/tables.h"
#include "chess/moves.h"
#include "io/packed/assembly.h"
#include "io/packed/block_coder.h"
#include "io/packed/range_coder.h"
#include "io/packed/record.h"

namespace ducktb::testing {
namespace {

TEST(RangeCoder, GivesBackAnyAnswersAtAnyChances) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<std::pair<unsigned, bool>> answers(random() % 100);
    packed::RangeEncoder encoder;
    for (auto& [chance, yes] : answers) {
      const std::array<unsigned, 4> chances = {1, 65535, 32768, static_cast<unsigned>(1 + random() % 65535)};
      chance = chances[random() % (1 + trial % 4)];
      yes = trial % 3 == 0 ? random() % 2 == 0 : random() % 65536 < chance;
      encoder.code(chance, yes);
    }
    const Bytes bytes = encoder.finish();
    packed::RangeDecoder decoder(bytes);
    for (const auto& [chance, yes] : answers) ASSERT_EQ(decoder.code(chance, false), yes) << "trial " << trial;
  }
}

TEST(RangeCoder, WastesAtMostAByte) {
  std::mt19937_64 random(2);
  packed::RangeEncoder encoder;
  for (int answer = 0; answer < 8000; ++answer) encoder.code(32768, random() % 2 == 0);
  EXPECT_LE(encoder.finish().size(), 1001U);
}

TEST(Record, IsValidInItsOwnPlaceAlone) {
  const std::vector<Bytes> blocks = {{1, 2}, {}, {3}};
  const Bytes record = packed::make_record(blocks, 7);
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    const std::optional<ByteSpan> bytes = packed::block_in_record(record, 7, 3, block);
    ASSERT_TRUE(bytes);
    EXPECT_TRUE(std::ranges::equal(*bytes, blocks[block]));
    EXPECT_FALSE(packed::block_in_record(record, 8, 3, block));
  }
}

// Layouts of every shape, which need no table.
class AnyLayout : public ::testing::TestWithParam<std::pair<Rules, const char*>> {
 protected:
  bool is_prey(const Position& position, Square square) const {
    return contains(position.kings(~position.to_move), square);
  }

  // By the move generator: the squares on which a Duck stops every capture of the king.
  Bitboard shields_in(const Position& position) const {
    if (!variant.has_duck()) return in_check(variant, position, ~position.to_move) ? 0 : all_squares;
    Bitboard shields = ~position.occupied();
    for (const Move& move : piece_moves(variant, position))
      if (is_prey(position, move.to)) shields &= move.blockers;
    return shields;
  }

  Index sorted(Index index) const {
    Position men = layout.men_at(index);
    const std::span<Man> pieces = men.men().last(layout.pieces());
    for (auto first = pieces.begin(); first != pieces.end();) {
      const auto end = std::find_if(first, pieces.end(),
                                    [&](Man man) { return man.kind != first->kind || man.color != first->color; });
      std::ranges::sort(first, end, {}, &Man::square);
      first = end;
    }
    index /= layout.entries_per_pair();
    for (const Man& man : pieces) index = index * 64 + man.square;
    return index;
  }

  // Mostly from a few, so that neighbours share them, and at times very deep.
  Score any_depth() {
    constexpr int deepest = 16000;  // a dense chunk has no wider gap
    const int most = std::array{3, 3, 40, deepest + 1}[random() % 4];
    const int plies = random() % 50 == 0 ? deepest : static_cast<int>(random() % most);
    return Score::of(static_cast<int>(random() % 3) - 1, plies);
  }

  // Any entry that the position allows.
  Entry any_entry(const Position& position) {
    const Bitboard shields = shields_in(position);
    if (shields == 0) return scenery.decided_entry();
    const Score score = std::min(any_depth(), Score::win(1));
    if (!variant.has_duck()) return Entry::uniform(score);
    if (!more_than_one(shields)) return Entry::of(score, Score::win(1), lowest(shields));
    Square square = static_cast<Square>(random() % 64);
    while (!contains(shields, square)) square = (square + 1) % 64;
    return Entry::of(score, std::max(score, any_depth()), square);
  }

  packed::Model any_model() {
    packed::Model model;
    for (std::uint16_t& distance : model.distances)
      distance = 1 + random() % (random() % 4 == 0 ? packed::most_distance : 130);
    for (std::size_t fact = 0; fact < model.weights.size(); fact += 1 + random() % 9)
      model.weights[fact][random() % packed::model_width] =
          static_cast<std::int16_t>(static_cast<int>(random() % 256) - 128);
    return model;
  }

  // The first of a run in which some position is coded.
  Index any_run(Index entries) {
    for (;;) {
      const Index first = random() % (layout.size() / entries) * entries;
      if (scenery.scene(first + entries / 128 * 64).coded() != 0) return first;
    }
  }

  Variant variant = variant_of(GetParam().first, {"X=FAmW", "Z=nDfR2mlF", "S=nNcB"});
  Layout layout{variant, Material::parse(variant, GetParam().second).canonical()};
  packed::Scenery scenery{variant, layout};
  std::mt19937_64 random{layout.size()};
};

TEST_P(AnyLayout, ScenesAgreeWithTheMoveGenerator) {
  for (int trial = 0; trial < 40; ++trial) {
    const Index first = trial % 2 == 0 ? any_run(64) : random() % layout.size() / 64 * 64;
    const packed::Scene scene = scenery.scene(first);
    for (Square lane = 0; lane < 64; ++lane) {
      const std::optional<Position> position = layout.position_at(first + lane);
      ASSERT_EQ(contains(scene.positions, lane), position && sorted(first + lane) == first + lane) << first + lane;
      if (!position) continue;
      ASSERT_EQ(scenery.in_rising_order(first + lane), sorted(first + lane));
      ASSERT_EQ(contains(scenery.rising_lanes(first), lane), sorted(first + lane) == first + lane);
      if (!contains(scene.positions, lane)) continue;
      ASSERT_EQ(contains(scene.decided, lane), shields_in(*position) == 0) << first + lane;
      if (!variant.has_duck()) continue;
      ASSERT_EQ(scene.shields(lane), shields_in(*position)) << first + lane;
    }
  }
}

TEST_P(AnyLayout, AnyEntriesComeBackUnderAnyModel) {
  const Index entries = packed::block_entries(layout);
  const Index first = any_run(entries);
  Values values;
  values.reset(entries);
  for (Index offset = 0; offset < entries; ++offset)
    if (const auto position = layout.position_at(first + offset); position && sorted(first + offset) == first + offset)
      values.set(offset, any_entry(*position));
  const packed::Model model = any_model();

  Values promised;
  promised.reset(entries);
  const Bytes bytes = packed::encode_block(model, scenery, first, {{entries, 2, variant.has_duck()}, values}, promised);
  for (const Values& got : {promised, packed::decode_block(model, scenery, first, entries, bytes),
                            packed::decode_block(model, scenery, first, entries / 4, bytes)})
    for (Index offset = 0; offset < got.score.size(); ++offset)
      ASSERT_EQ(got.get(offset), values.get(offset)) << offset;
}

INSTANTIATE_TEST_SUITE_P(Packed, AnyLayout,
                         ::testing::Values(std::pair(Rules::duck, "KRvK"), std::pair(Rules::duck, "KPvK"),
                                           std::pair(Rules::duck, "KQvKR"), std::pair(Rules::duck, "KPPvKB"),
                                           std::pair(Rules::duck, "KBBvKN"), std::pair(Rules::duck, "KRRRvKQ"),
                                           std::pair(Rules::duck, "KQRPvKR"), std::pair(Rules::duck, "KZSvKXY"),
                                           std::pair(Rules::duck, "KNNvKSSH"), std::pair(Rules::orthodox, "KQvKRR"),
                                           std::pair(Rules::orthodox, "KRPvKKH"), std::pair(Rules::orthodox, "KZvKS")));

TEST(Assembly, FillsInEveryOrderOfLikePieces) {
  const Variant variant;
  for (const char* name : {"KBBvKN", "KNNNvK", "KRRvKNN", "KRRBvKN"}) {
    const Layout layout(variant, Material::parse(variant, name));
    const packed::Scenery scenery(variant, layout);
    // The bytes of an entry tell its index, so far as the last three men go.
    const auto entry_at = [](Index index) {
      const auto plies = static_cast<int>(index % 4096);
      return Entry::of(Score::loss(plies), Score::win(plies), static_cast<Square>(index / 4096 % 64));
    };
    const auto source = [&](Index block) {
      Values values;
      const Index entries = packed::block_entries(layout);
      values.reset(entries);
      for (Index offset = 0; offset < entries; ++offset) values.set(offset, entry_at(block * entries + offset));
      return std::make_shared<const Chunk>(ChunkShape{entries, 2, true}, values);
    };
    const Index number = 65;
    const Chunk chunk = packed::assemble_chunk(scenery, {32768, 2, true}, number, source);
    for (Index offset = 0; offset < 32768; ++offset)
      ASSERT_EQ(chunk[offset], entry_at(scenery.in_rising_order(number * 32768 + offset))) << name << ' ' << offset;
  }
}

}  // namespace
}  // namespace ducktb::testing
