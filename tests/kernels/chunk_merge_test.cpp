#include "kernels/runs/chunk_merge.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "../support/instruction_sets.h"
#include "chess/fen.h"

namespace ducktb::testing {
namespace {

// Tables of any size, with seeded entries. They have more ties, exceptions and depths than real ones, and need no
// solver.
class TablesByChance final : public ChunkSource {
 public:
  explicit TablesByChance(const Variant& variant) : variant_(variant) {}

  const Layout& layout_of(const Material& material) const override {
    return layouts_.try_emplace(material.canonical(), variant_, material.canonical()).first->second;
  }
  std::shared_ptr<const Chunk> chunk_of(const Layout& layout, Index number) const override {
    std::shared_ptr<const Chunk>& chunk = chunks_[{&layout, number}];
    if (!chunk) chunk = make_chunk(layout, number);
    return chunk;
  }
  Entry stored_entry(const Position& position) const override {
    const Layout*& layout = as_given_[Material::of(position)];
    if (layout == nullptr) layout = &layout_of(Material::of(position));
    const std::optional<Location> location = layout->locate(position);
    if (!location) return touching_kings(variant_.rules);
    const auto chunk = chunk_of(*layout, location->index >> layout->chunk_bits());
    return location->symmetry.inverse()((*chunk)[location->index % layout->chunk_entries()]);
  }

 private:
  std::shared_ptr<const Chunk> make_chunk(const Layout& layout, Index number) const {
    std::minstd_rand random(number + 1);
    const int score_bytes = 1 + layout.material().men() % 2;
    const std::array<int, 8> depths{0, 1, 2, 3, 98, 99, 100, score_bytes == 1 ? code::max_plies_in_a_byte : 3000};
    const auto score_of = [&](unsigned bits) {
      return Score::of(static_cast<int>(bits / 8 % 3) - 1, depths[bits % 8]);
    };
    Values values;
    values.reset(layout.chunk_entries());
    for (Index offset = 0; offset < layout.chunk_entries(); ++offset) {
      const unsigned bits = random();
      const Score one = score_of(bits >> 6 & 255);
      const Score other = variant_.has_duck() ? score_of(bits >> 14) : one;
      values.set(offset, Entry::of(std::min(one, other), std::max(one, other), static_cast<Square>(bits % 64)));
      if (variant_.has_duck()) continue;
      const std::optional<Position> position = layout.position_at(number << layout.chunk_bits() | offset);
      if (position && in_check(variant_, *position, ~position->to_move))
        values.set(offset, Entry::uniform(Score::illegal()));
    }
    return std::make_shared<Chunk>(ChunkShape{layout.chunk_entries(), score_bytes, variant_.has_duck()}, values);
  }

  const Variant& variant_;
  mutable std::map<Material, Layout> layouts_;
  mutable std::map<Material, const Layout*> as_given_;
  mutable std::map<std::pair<const Layout*, Index>, std::shared_ptr<const Chunk>> chunks_;
};

// The chunk that holds this position, at a seeded part of its entries and at the position itself.
void expect_the_scalar_merge(Rules rules, Metric metric, std::string_view fen) {
  SCOPED_TRACE(fen);
  Variant variant;
  variant.rules = rules;
  variant.pieces.define("X=nNmRcB");   // lame, and with other moves than captures
  variant.pieces.define("Z=NNDDR2");   // riders, with two paths to some squares
  variant.pieces.define("U=fRlFbrN");  // with no symmetry
  const TablesByChance tables(variant);
  const Evaluator evaluator(variant, metric, tables);
  const Position example = parse_fen(variant, fen);
  const Layout& layout = tables.layout_of(Material::of(example));
  const Index index = layout.locate(example).value().index;
  const Index number = index >> layout.chunk_bits();

  std::map<Index, Entry> expected;
  const Index stride = layout.chunk_entries() > 4096 ? 29 : 3;
  for (Index offset = index % layout.chunk_entries() % stride; offset < layout.chunk_entries(); offset += stride) {
    const std::optional<Position> position = layout.position_at(number << layout.chunk_bits() | offset);
    expected[offset] = position ? evaluator.derive(*position) : Entry{};
  }
  on_each_instruction_set([&](std::int64_t) {
    const Values values = merge_chunk(variant, metric, tables, layout, number);
    for (const auto& [offset, entry] : expected) {
      ASSERT_EQ(values.get(offset), entry) << to_fen(layout.men_at(number << layout.chunk_bits() | offset));
      ASSERT_EQ(values.square[offset], entry.square % 64);
    }
  });
}

void expect_the_scalar_merge_for_both_sides(std::initializer_list<std::string_view> boards) {
  int turn = 0;
  for (const std::string_view board : boards)
    for (const Rules rules : {Rules::duck, Rules::orthodox})
      for (const char* side : {" w", " b"})
        expect_the_scalar_merge(rules, std::array{Metric::dtm, Metric::dtc, Metric::dtz}[turn++ % 3],
                                std::string(board) + side);
}

TEST(ChunkMerge, IsTheScalarMergeWithoutPawns) {
  expect_the_scalar_merge_for_both_sides({"8/8/8/8/8/k7/8/K7", "8/8/8/8/8/k7/7Q/2K5", "8/6r1/8/8/8/2k5/7R/K7",
                                          "7n/8/8/4k3/8/8/1K4B1/7B", "n7/n7/8/4k3/7R/8/1K6/N7"});
}

TEST(ChunkMerge, IsTheScalarMergeWithPawnsPromotionsAndEnPassant) {
  expect_the_scalar_merge_for_both_sides({"8/1P6/8/8/8/8/6p1/K3k3", "4k3/2p5/8/1P6/1p6/8/2P5/K7",
                                          "7r/1P6/8/8/8/8/8/K3k3", "4k3/8/8/8/1p6/8/2P5/K6R",
                                          "4k3/8/8/8/2y5/8/1Y6/K7"});
}

TEST(ChunkMerge, IsTheScalarMergeWithFairyPieces) {
  expect_the_scalar_merge_for_both_sides(
      {"7x/8/8/4k3/8/8/1K6/Z7", "7z/8/8/4k3/8/8/1K6/X7", "7u/8/8/4k3/8/8/1K6/L7", "7k/1H6/8/8/8/8/1K6/5a2"});
}

TEST(ChunkMerge, IsTheScalarMergeWithTwoKingsAndWithNoMove) {
  for (const char* fen : {"8/8/8/4k3/8/8/1K6/K6r w", "8/8/8/4k3/8/8/8/K1K4r b", "7k/8/8/4k3/8/8/1K6/R7 b",
                          "K7/PP6/8/8/8/8/8/7k w", "k7/P7/K7/8/8/8/8/8 b", "k6R/8/K7/8/8/8/8/8 b"})
    expect_the_scalar_merge(Rules::orthodox, Metric::dtm, fen);
  for (const char* fen : {"K7/PP6/8/8/8/8/8/7k w", "KB6/PPP5/8/8/8/8/8/7k w", "n7/8/8/4k3/7R/8/1K6/NB5b w"})
    expect_the_scalar_merge(Rules::duck, Metric::dtm, fen);
}

TEST(ChunkMerge, OrderHasEachChunkOnceAndKeepsSuccessorsTogether) {
  const Variant variant;
  const Layout layout(variant, Material::parse(variant, "KRBvKR"));
  for (const Color side : {white, black}) {
    const std::vector<Index> order = merge_order(layout, side);
    const std::set<Index> distinct(order.begin(), order.end());
    EXPECT_EQ(distinct.size(), layout.chunks() / 2);
    EXPECT_EQ(*distinct.begin(), side * layout.chunks() / 2);

    // How far apart the first and the last reader of a king pair are.
    std::map<int, std::size_t> first_read;
    std::size_t widest = 0;
    for (std::size_t place = 0; place < order.size(); ++place) {
      const KingPair pair = layout.pairs()[layout.cell_of(order[place] << layout.chunk_bits()).pair];
      for (const Square to : SquaresOf(neighbours(side == white ? pair.white_king : pair.black_king))) {
        const int read =
            (side == white ? layout.pair_of(to, pair.black_king) : layout.pair_of(pair.white_king, to)).pair;
        if (read >= 0) widest = std::max(widest, place - first_read.try_emplace(read, place).first->second);
      }
    }
    EXPECT_LT(widest, 20 * 8);
  }
}

TEST(ChunkMerge, OrderKeepsTheReadersOfAPromotionTogether) {
  const Variant variant;
  for (const auto& [name, side, most] :
       {std::tuple("KBBvKP", black, 256), std::tuple("KRPvKRN", white, 256), std::tuple("KPPvKR", white, 8)}) {
    const Layout layout(variant, Material::parse(variant, name));
    const std::vector<Index> order = merge_order(layout, side);
    std::optional<Layout> promoted;
    std::map<std::pair<Index, Index>, int> first_read;
    int widest = 0;
    for (int place = 0; place < std::ssize(order); ++place) {
      Position position = layout.men_at(order[place] << layout.chunk_bits());
      const auto pawns = std::span(position.slots).first(layout.pawns());
      const auto promotes = [&, mover = side](const Man& man) { return relative_rank(mover, man.square) == 6; };
      if (std::ranges::count_if(pawns, promotes) != 1) continue;
      std::ranges::find_if(pawns, promotes)->kind = 'Q';
      position.slots[layout.king_axis(black)].square += layout.has_every_pair() ? 7 : 0;
      if (!promoted) promoted.emplace(variant, Material::of(position).canonical());
      if (const std::optional<Location> target = promoted->locate(position)) {
        const Layout::Cell cell = promoted->cell_of(target->index);
        const auto slice = std::pair(cell.placement, cell.pair);
        widest = std::max(widest, place - first_read.try_emplace(slice, place).first->second);
      }
    }
    EXPECT_GT(widest, 0) << name;
    EXPECT_LT(widest, most) << name;
  }
}

}  // namespace
}  // namespace ducktb::testing
