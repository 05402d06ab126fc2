#include "builder/output/slab.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "../support/tables.h"
#include "base/units.h"
#include "builder/solve/stages.h"
#include "builder/table_builder.h"

namespace ducktb::testing {
namespace {

Entry numbered_entry(int offset) {
  const int plies = 1 + offset % 30011;
  return Entry::of(Score::loss(plies), offset % 3 == 0 ? Score::loss(plies) : Score::draw(), offset / 3 % 64);
}

Position turned_and_recoloured(Position position) {
  for (Man& man : std::span(position.slots).first(position.size))
    man = {man.kind, ~man.color, static_cast<std::uint8_t>(Symmetry::half_turn()(man.square))};
  position.to_move = ~position.to_move;
  return position;
}

// One that is not its own image, or it would hold each position twice.
TileId lopsided_tile(const Tiling& tiling, std::mt19937& random) {
  for (;;) {
    const TileId id{static_cast<std::uint32_t>(random() % tiling.layout().placements().size()),
                    static_cast<std::uint32_t>(random() % tiling.tiles_per_placement()), black};
    const TileShape shape = tiling.shape(id);
    const auto moves_it = [&](Symmetry symmetry) {
      Bitboard image = 0;
      for (const Square square : SquaresOf(shape.fixed)) image |= bit(symmetry(square));
      return image != shape.fixed;
    };
    if (!shape.outer_men_overlap() && std::ranges::all_of(tiling.layout().symmetries().subspan(1), moves_it)) return id;
  }
}

// An entry that a tile scatters is gathered where the layout looks for its position, in any order of like pieces.
TEST(Slab, PutsEveryKindOfTileWhereTheLayoutLooks) {
  std::mt19937 random(3);
  for (const char* name : {"KNNNvK", "KRNvKNN", "KNNNvKQ", "KQNNNvK", "KRNvKRN", "KRPvKRP", "KPPvKPP", "KBBNvKNN",
                           "KNNNNvKQ", "KNNNNNvK", "KRBNvKNN"}) {
    const Tiling tiling({}, Metric::dtm, Material::parse({}, name));
    const Layout& layout = tiling.layout();
    Values tile;
    tile.reset(std::size_t{64} * tiling.rows());
    for (int offset = 0; offset < 64 * tiling.rows(); ++offset) tile.set(offset, numbered_entry(offset));
    for (int checked = 0; checked < 6;) {
      const TileId id = lopsided_tile(tiling, random);
      const TileShape shape = tiling.shape(id);
      const int offset = static_cast<int>(random() % tile.score.size());
      const bool swapped = tiling.attackers().size() == 1 && checked % 2 == 0;
      Position position = shape.position(offset / 64, offset % 64);
      if (swapped) position = turned_and_recoloured(position);
      std::shuffle(position.slots.begin(), position.slots.begin() + position.size, random);
      const std::optional<Location> location = layout.locate(position);
      if (!location || count(position.occupied()) != position.size) continue;
      const Layout::Cell cell = layout.cell_of(location->index);
      if (layout.pawns() == 0 && layout.pairs()[cell.pair].weight < 8) continue;
      Slab slab(tiling, cell.to_move, cell.placement, {cell.pair});
      EXPECT_TRUE(
          std::ranges::any_of(slab.sources(swapped), [&](TileId source) { return source.number() == id.number(); }));
      slab.scatter(id, swapped, tile);
      Values run;
      run.reset(std::min<Index>(layout.entries_per_pair(), std::size_t{64} * most_tile_rows));
      slab.gather(location->index - location->index % run.score.size(), run);
      const Symmetry turn = swapped ? Symmetry::half_turn().then(location->symmetry) : location->symmetry;
      EXPECT_EQ(run.get(location->index % run.score.size()), turn(numbered_entry(offset))) << name;
      ++checked;
    }
  }
}

// The counts are by Burnside's lemma.
TEST(Tiling, HoldsLikePiecesOnce) {
  for (const auto& [name, tiles] : {std::pair{"KNNNvK", 5278U}, {"KRNvKNN", 16240U}, {"KNNNNvKQ", 79920U}}) {
    const Tiling tiling({}, Metric::dtm, Material::parse({}, name));
    EXPECT_EQ(tiling.tiles_per_placement(), tiles) << name;
    EXPECT_NEAR(static_cast<double>(tiling.outer().estimated_size()), tiles, tiles / 40.0) << name;
  }
}

TEST(Tiling, NeedsLittleMemoryForAnyTableOfSixMen) {
  BuildOptions options;
  options.threads = 2;
  options.memory = 1024 * mebibyte;
  for (const Material& material : matching_materials({}, "K??vK??"))
    EXPECT_LT(estimate_needs(material.canonical(), options).least_memory, 1024 * mebibyte) << material.name();
}

// Those of a Berolina pawn change its file.
TEST(Stages, KeepEveryTrackUntilTheLastStepIntoIt) {
  for (const char* name : {"KPvK", "KRPvKR", "KRYvKR", "KPPvKY"}) {
    const Tiling tiling({}, Metric::dtm, Material::parse({}, name).canonical());
    const Stages stages(tiling);
    std::set<std::uint32_t> solved;
    std::set<Journal::Volume> dropped;
    std::vector<Link> links;
    for (std::uint32_t stage = 0; stage < stages.size(); ++stage) {
      for (const std::uint32_t placement : stages.placements(stage)) {
        for (const Color to_move : {white, black}) {
          const TileId id{placement, 0, to_move};
          tiling.list_links(id, tiling.shape(id), links);
          for (const Link& link : links) {
            if (link.kind != Link::Kind::pawn_step) continue;
            ASSERT_TRUE(solved.contains(link.target.placement)) << name;
            ASSERT_FALSE(dropped.contains(stages.solved_key(link.target, white).volume)) << name;
          }
        }
      }
      solved.insert(stages.placements(stage).begin(), stages.placements(stage).end());
      for (const Journal::Volume volume : stages.volumes_ending_with(stage)) dropped.insert(volume);
    }
    EXPECT_EQ(solved.size(), tiling.layout().placements().size());
    EXPECT_EQ(dropped.size(), 2 * stages.size());
  }
}

TEST(Stages, ThePromotionsCountForMostOfTheSetUp) {
  const Tiling tiling({}, Metric::dtm, Material::parse({}, "KRPvKR"));
  const Stages stages(tiling);
  EXPECT_DOUBLE_EQ(stages.part_before(1), 1.0 / 6);
  EXPECT_GT(stages.set_up_before(1), 0.75);
  EXPECT_LT(stages.set_up_before(stages.size() - 1), 1);
  EXPECT_EQ(stages.set_up_before(stages.size()), 1);
}

}  // namespace
}  // namespace ducktb::testing
