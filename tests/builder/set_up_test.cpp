#include "builder/set_up/set_up.h"

#include <gtest/gtest.h>

#include "../support/tables.h"
#include "../support/temp_dir.h"

namespace ducktb::testing {
namespace {

class CountedDraws final : public ChunkFiles {
 public:
  explicit CountedDraws(const Variant& variant) : variant_(variant) {}

  const Layout& layout_of(const Material& material) const override {
    return layouts_.try_emplace(material.canonical(), variant_, material.canonical()).first->second;
  }
  Chunk read_chunk(const Layout& layout, Index /*number*/) const override {
    ++reads;
    return Chunk({layout.chunk_entries(), 1, false});
  }

  mutable int reads = 0;

 private:
  const Variant& variant_;
  mutable std::map<Material, Layout> layouts_;
};

TEST(SetUpOfInnerKings, ReadsNothingButWhatWasLoadedAhead) {
  const Variant variant = variant_of(Rules::orthodox);
  const Tiling tiling(variant, Metric::dtm, {"KNNN", "KQ"});
  const Stages stages(tiling);
  const CountedDraws files(variant);
  ChunkCache cache(std::size_t{1} << 30);
  SuccessorChunks chunks(files, cache, tiling);
  const TempDir dir;
  Journal journal(dir.path(), 0);
  const ducktb::SetUp set_up(tiling, stages, 0, chunks, journal);

  const std::vector cells = set_up.common_cells();
  EXPECT_EQ(cells.size(), 2 * tiling.layout().pairs().size());  // one side of each smaller table
  for (const auto& [view, number] : cells) view->chunk(number);
  const int reads = files.reads;
  set_up.run(0);
  set_up.run(set_up.jobs() - 1);
  EXPECT_EQ(files.reads, reads);
}

}  // namespace
}  // namespace ducktb::testing
