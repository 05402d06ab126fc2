// What lets a solver write a packed file straight, with no dense copy and whatever its size.
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "../support/tables.h"
#include "../support/temp_dir.h"
#include "io/packed/block_coder.h"
#include "io/packed/writing/packed_writer.h"
#include "io/packed/writing/sample.h"

namespace ducktb::testing {
namespace {

TEST(PackedTraining, FindsRisingEntriesOfSevenMenInEightKingPairs) {
  const Variant variant = variant_of(Rules::orthodox);
  for (const char* name : {"KNNNNNvK", "KNNNNvKQ", "KRRPvKRR"}) {
    const Layout layout(variant, Material::parse(variant, name));
    const packed::Scenery scenery(variant, layout);
    std::set<Index> allowed;
    for (const Layout::Cell& cell : packed::sampled_cells(layout, black))
      allowed.insert(layout.first_of(cell.to_move, cell.placement, cell.pair) / layout.entries_per_pair());
    ASSERT_EQ(allowed.size(), 8U);

    std::set<Index> read;
    packed::Sample sample(scenery, black, [&](Index chunk) {
      read.insert(chunk * layout.chunk_entries() / layout.entries_per_pair());
      return nullptr;
    });
    int coded = 0;
    for (int block = 0; block < 200; ++block)
      coded += scenery.has_coded(sample.next_block().first, packed::block_entries(layout)) ? 1 : 0;
    EXPECT_EQ(read, allowed) << name;
    EXPECT_GT(coded, 100) << name;
  }
}

// Writes KNNvK from its chunks of one side, in which the second order of the knights has been spoilt.
class PackedFromRisingEntries : public ::testing::Test {
 protected:
  Chunk spoilt(Index number) const {
    Values values = dense.read_chunk(number).values();
    for (Index offset = 0; offset < layout.chunk_entries(); ++offset)
      if (const Index index = number * layout.chunk_entries() + offset; scenery.in_rising_order(index) != index)
        values.set(offset, Entry::uniform(Score::win(7)));
    return {chunk_shape(dense.info(), layout), values};
  }

  Variant variant = variant_of(Rules::orthodox);
  TableFile dense{table_path(shared_tables({"KNNvK"}, variant), variant.rules, Metric::dtm, {"KNN", "K"})};
  const Layout& layout = dense.layout();
  packed::Scenery scenery{variant, layout};
  TempDir dir;
  PackedWriter writer{dir / "KNNvK.dtp", scenery, white, packed::Model()};
};

TEST_F(PackedFromRisingEntries, GivesBackTheDenseChunks) {
  std::vector<std::uint64_t> checksums;
  for (Index number = 0; number < layout.chunks(); ++number) {
    checksums.push_back(dense.read_chunk(number).checksum());
    if (number < layout.chunks() / 2) writer.append(writer.encode(number, spoilt(number)).value_or(Bytes()));
  }
  TableInfo info = dense.info();
  info.checksum = 0;
  EXPECT_EQ(writer.commit(info, checksums), dense.info().checksum);
  const TableFile packed(dir / "KNNvK.dtp");
  for (Index number = 0; number < layout.chunks() / 2; number += 9)
    EXPECT_EQ(packed.read_chunk(number).checksum(), checksums[number]);
}

TEST_F(PackedFromRisingEntries, RefusesAnEntryThatWouldNotComeBack) {
  Values values = spoilt(3).values();
  values.set(0, Entry::uniform(Score::win(3)));  // both knights on a1
  EXPECT_FALSE(writer.encode(3, Chunk(chunk_shape(dense.info(), layout), values)));
}

TEST(PackedRecords, AreEmptyWhereNothingIsCodedAndNowhereElse) {
  const TempDir dir;
  TableInfo info;
  info.material = {"KBB", "KNN"};
  const Layout layout(info.variant, info.material);
  const packed::Scenery scenery(info.variant, layout);
  // The first bishop is on e4. The second is on the second rank, and then on the sixth.
  const Index falling = 28 * 8 + 1;
  const Index rising = 28 * 8 + 5;

  PackedWriter writer(dir / "KBBvKNN.dtp", scenery, white, packed::Model());
  EXPECT_EQ(writer.encode(falling, Chunk(chunk_shape(info, layout))), Bytes());
  for (Index number = 0; number < layout.chunks() / 2; ++number) writer.append({});
  writer.commit(info, std::vector<std::uint64_t>(layout.chunks()));
  const TableFile packed(dir / "KBBvKNN.dtp");
  EXPECT_NO_THROW(packed.check_chunk(falling));
  EXPECT_THAT([&] { packed.check_chunk(rising); }, ::testing::Throws<BadTable>());
}

}  // namespace
}  // namespace ducktb::testing
