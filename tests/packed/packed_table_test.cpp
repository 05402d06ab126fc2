#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "chess/fen.h"
#include "copies.h"
#include "io/packed/packed_file.h"
#include "io/table_writer.h"
#include "probe/tablebase.h"

namespace ducktb::testing {
namespace {

struct PackedCase {
  const char* material;
  Rules rules;
  Metric metric;
};

void expect_same_entries(const TableCopies& copies, std::size_t cache_bytes, int probes) {
  const Variant& variant = copies.options.variant;
  const Tablebase dense({copies.originals}, variant, copies.options.metric);
  const Tablebase packed({copies.path()}, variant, copies.options.metric, cache_bytes);
  ASSERT_EQ(packed.table(copies.material).kind(), TableKind::packed);
  const Layout& layout = dense.table(copies.material).layout();
  std::mt19937_64 random(layout.size());
  for (int probe = 0; probe < probes; ++probe) {
    std::optional<Position> position = layout.position_at(random() % layout.size());
    if (!position) continue;
    const Symmetry symmetry = layout.symmetries()[random() % layout.symmetries().size()];
    for (Man& man : position->men()) man.square = symmetry(man.square);
    ASSERT_EQ(packed.stored_entry(*position), dense.stored_entry(*position)) << "probe " << probe;
  }
}

class PackedRoundTrip : public ::testing::TestWithParam<PackedCase> {};

TEST_P(PackedRoundTrip, GivesTheSameEntriesAndThenTheSameBytes) {
  const TableCopies copies(GetParam().material, variant_of(GetParam().rules, {"X=FAmW"}), GetParam().metric);
  // Larger tables are packed alone, and so are mixed with dense ones.
  const std::vector materials = copies.material.men() > 3 ? std::vector{copies.material} : copies.all;
  const auto file = [&](TableKind kind) {
    return table_path(copies.path(), GetParam().rules, GetParam().metric, copies.material, kind);
  };
  const std::string dense = read_file(file(TableKind::dense));

  copies.convert(materials, Compression::packed);
  EXPECT_FALSE(std::filesystem::exists(file(TableKind::dense)));
  EXPECT_LT(std::filesystem::file_size(file(TableKind::packed)), dense.size() / 4);
  expect_same_entries(copies, Tablebase::default_cache_bytes, 300);
  expect_same_entries(copies, 0, 3);

  copies.convert(materials, Compression::fast);
  EXPECT_FALSE(std::filesystem::exists(file(TableKind::packed)));
  EXPECT_TRUE(read_file(file(TableKind::dense)) == dense);
}

constexpr PackedCase packed_cases[] = {
    {"KRvK", Rules::duck, Metric::dtm},     {"KXvK", Rules::duck, Metric::dtc},
    {"KPvK", Rules::orthodox, Metric::dtz},
#ifndef DUCKTB_SANITIZED
    {"KPvK", Rules::duck, Metric::dtm},     {"KNNvK", Rules::duck, Metric::dtm},
    {"KPvKP", Rules::duck, Metric::dtm},    {"KRvKK", Rules::orthodox, Metric::dtm},
#endif
};
INSTANTIATE_TEST_SUITE_P(Packed, PackedRoundTrip, ::testing::ValuesIn(packed_cases));

const std::filesystem::path packed_sample = DUCKTB_SOURCE_DIR "/tests/data/packed-1";
const std::filesystem::path dense_sample = DUCKTB_SOURCE_DIR "/tests/data/format-1";

TEST(PackedSample, HoldsWhatTheDenseOneDoes) {
  const Tablebase tables({packed_sample}, {}, Metric::dtm);
  for (const std::string name : {"KvK", "KRvK"}) {
    const TableFile dense(dense_sample / "duck" / (name + ".h5"));
    const TableFile& packed = tables.table(dense.info().material);
    EXPECT_TRUE(packed.info().statistics == dense.info().statistics);
    for (Index chunk = 0; chunk < dense.layout().chunks(); ++chunk) {
      const Values got = tables.chunk(packed, chunk)->values();
      const Values wanted = dense.read_chunk(chunk).values();
      EXPECT_TRUE(got.score == wanted.score && got.second == wanted.second && got.square == wanted.square);
    }
  }
}

void convert_sample(const std::filesystem::path& from, const TempDir& to, Compression compression, int threads) {
  ConvertOptions options;
  options.places = {from};
  options.to = to.path();
  options.compression = compression;
  const std::vector<Material> both = {{"K", "K"}, {"KR", "K"}};
  run_on_threads(threads, [&] { convert_tables(both, options, [](const Conversion& /*done*/) {}); });
}

// This holds compilers and machines to one result. A better training would end it, and leave the sample as it is.
TEST(PackedSample, IsWhatAnyNumberOfThreadsWrites) {
  const TempDir dense;
  convert_sample(packed_sample, dense, Compression::fast, 1);
  for (const int threads : {1, 5}) {
    const TempDir packed;
    convert_sample(dense.path(), packed, Compression::packed, threads);
    EXPECT_TRUE(files_below(packed / "duck") == files_below(packed_sample / "duck")) << threads << " threads";
  }
}

TEST(PackedSample, IsNotMadeOfFilesWhoseUnusedSquaresWouldChange) {
  const TempDir packed;
  EXPECT_THAT([&] { convert_sample(dense_sample, packed, Compression::packed, 1); },
              ::testing::ThrowsMessage<BadTable>(::testing::HasSubstr("unused squares")));
}

#ifndef DUCKTB_SANITIZED
// Only the rising order of like pieces is coded or merged, so the others have a proof of their own.
TEST(Packing, RefusesAWrongEntryOfEitherSideAndEitherOrderOfLikePieces) {
  for (const char* fen : {"7k/8/8/8/8/2NN4/8/K7 w", "7k/8/8/8/8/2NN4/8/K7 b"}) {
    for (const bool rising : {true, false}) {
      const TableCopies copies("KNNvK", variant_of(Rules::orthodox));
      const auto file_in = [&](const std::filesystem::path& dir) {
        return table_path(dir, Rules::orthodox, Metric::dtm, copies.material);
      };
      const TableFile dense(file_in(copies.originals));
      const Layout& layout = dense.layout();
      const Index found = layout.locate(parse_fen(copies.options.variant, fen)).value_or(Location()).index;
      const Index swapped = found / 4096 * 4096 + found % 64 * 64 + found / 64 % 64;
      TableWriter writer(file_in(copies.path()), dense.info());
      for (Index number = 0; number < layout.chunks(); ++number) {
        Values values = dense.read_chunk(number).values();
        // With both orders wrong alike, it is the merge that must tell.
        for (const Index index : {std::max(found, swapped), rising ? std::min(found, swapped) : layout.size()})
          if (index / layout.chunk_entries() == number)
            values.set(index % layout.chunk_entries(), Entry::uniform(Score::loss(40)));
        writer.append(deflate_chunk(Chunk(chunk_shape(dense.info(), layout), values), Compression::fast));
      }
      writer.commit();
      EXPECT_THAT([&] { copies.convert({copies.material}, Compression::packed); },
                  ::testing::ThrowsMessage<BadTable>(::testing::HasSubstr("do not follow from the rules")))
          << fen << ' ' << rising;
    }
  }
}
#endif

TEST(PackedDamage, NeverGivesAnAnswer) {
  const TempDir dir;
  const std::filesystem::path copy = dir / "duck/KRvK.dtp";
  const std::string bytes = read_file(packed_sample / "duck/KRvK.dtp");
  // Between them these need both of the table's records, and chunk 0 answers for the checksums.
  std::vector<Position> positions;
  for (const char* fen : {"8/8/R7/8/8/8/8/K1k5 w", "7k/8/R7/8/3K4/8/8/8 b"}) positions.push_back(parse_fen({}, fen));
  const Tablebase dense({dense_sample}, {}, Metric::dtm);
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string damaged = bytes;
    const std::size_t at = trial < 16       ? trial
                           : trial % 4 == 0 ? bytes.size() - 1 - random() % 200
                                            : random() % bytes.size();
    if (trial % 10 == 0) {
      damaged.resize(at);
    } else if (trial % 10 == 1) {
      damaged.insert(at, 1 + random() % 16, '\x5a');
    } else {
      damaged[at] = static_cast<char>(damaged[at] ^ 1 << random() % 8);
    }
    std::filesystem::remove(copy);
    write_file(copy, damaged);
    const Tablebase tables({dir.path(), packed_sample}, {}, Metric::dtm);
    const auto probe = [&] {
      for (const Position& position : positions) EXPECT_EQ(tables.stored_entry(position), dense.stored_entry(position));
      tables.table({"KR", "K"}).check_chunk(0);
    };
    ASSERT_THAT(probe, ::testing::ThrowsMessage<BadTable>(::testing::StartsWith(copy.string()))) << "trial " << trial;
  }
}

TEST(PackedDamage, ANewerVersionAsksForANewerProgram) {
  const TempDir dir;
  std::string bytes = read_file(packed_sample / "duck/KvK.dtp");
  bytes[8] = packed_version + 1;
  write_file(dir / "KvK.dtp", bytes);
  EXPECT_THAT([&] { const TableFile table(dir / "KvK.dtp"); },
              ::testing::ThrowsMessage<BadTable>(::testing::EndsWith("use a newer ducktb")));
}

}  // namespace
}  // namespace ducktb::testing
