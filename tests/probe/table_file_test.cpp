#include "io/table_file.h"

#include <fcntl.h>

#include <thread>

#include "../support/made_up_table.h"
#include "../support/tables.h"
#include "../support/temp_dir.h"
#include "io/hdf5/output_driver.h"

namespace ducktb::testing {
namespace {

void expect_made_up_chunks(const TableFile& table) {
  const ChunkShape shape = chunk_shape(table.info(), table.layout());
  for (Index chunk = 0; chunk < table.layout().chunks(); ++chunk)
    ASSERT_EQ(table.read_chunk(chunk).checksum(), made_up_chunk(shape, chunk).checksum()) << table.path() << chunk;
}

TEST(TableFile, IsNamedByRulesMetricAndCanonicalMaterial) {
  EXPECT_EQ(table_path("d", Rules::duck, Metric::dtm, Material("KR", "KQ")), "d/duck/KQvKR.h5");
  EXPECT_EQ(table_path("d", Rules::orthodox, Metric::dtz, Material("K", "KP")), "d/orthodox/KPvK.dtz.h5");
}

TEST(TableFile, GivesBackEveryChunkOfEveryShape) {
  const TempDir dir;
  const Variant orthodox = variant_of(Rules::orthodox);
  for (const TableInfo& info :
       {made_up_info("KvK"), made_up_info("KLvK"), made_up_info("KPvK", {}, 2), made_up_info("KQvKR"),
        made_up_info("KPPvK", orthodox), made_up_info("KQvKK", orthodox)})
    expect_made_up_chunks(TableFile(write_made_up_table(dir.path(), info)));
}

TEST(TableFile, GivesBackItsAttributesAndHistogramsOfAnyLength) {
  const TempDir dir;
  TableInfo info = made_up_info("KXvK", variant_of(Rules::duck, {"X=FAmW"}), 2);
  info.metric = Metric::dtc;
  info.sources = {{"KvK", 0xfedcba9876543210}, {"KQvK", 7}};
  info.statistics[white] = {1ULL << 40, 2, 3, Score::max_plies, 5, 6, 7, 8, "a FEN", {}, {0, 0, 9}};
  info.statistics[white].wins_by_plies.assign(Score::max_plies + 1, 3);
  info.statistics[black].losses_by_plies = {4};

  const TableFile table(write_made_up_table(dir.path(), info));
  EXPECT_EQ(table.info().statistics, info.statistics);
  EXPECT_EQ(table.info().sources, info.sources);
  EXPECT_EQ(table.info().metric, Metric::dtc);
  EXPECT_EQ(table.info().score_bytes, 2);
  EXPECT_EQ(table.info().variant.pieces['X'].betza(), "FAmW");
}

TEST(TableFile, HasTheSameBytesEveryTimeAndNoTimeStamps) {
  const TempDir first;
  const TempDir second;
  const std::string bytes = read_file(write_made_up_table(first.path(), made_up_info("KPvK")));
  ::usleep(1'100'000);  // HDF5's clock counts seconds
  EXPECT_TRUE(bytes == read_file(write_made_up_table(second.path(), made_up_info("KPvK"))));
}

TEST(TableFile, HasAChecksumOfItsValuesAndNotOfTheirCompression) {
  const TempDir dir;
  const TableInfo info = made_up_info("KvK");
  const Layout layout(info.variant, info.material);
  const auto checksum = [&](Compression compression, int seed) {
    TableWriter writer(dir / "table.h5", info);
    for (Index chunk = 0; chunk < layout.chunks(); ++chunk)
      writer.append(deflate_chunk(made_up_chunk(chunk_shape(info, layout), chunk, seed), compression));
    const std::uint64_t written = writer.commit();
    EXPECT_EQ(TableFile(dir / "table.h5").info().checksum, written);
    return written;
  };
  EXPECT_EQ(checksum(Compression::fast, 0), checksum(Compression::best, 0));
  EXPECT_NE(checksum(Compression::fast, 0), checksum(Compression::fast, 1));
}

TEST(TableFile, AppearsOnlyWhenWhole) {
  const TempDir dir;
  const TableInfo info = made_up_info("KvK");
  {
    TableWriter writer(dir / "KvK.h5", info);
    writer.append(
        deflate_chunk(made_up_chunk(chunk_shape(info, Layout(info.variant, info.material)), 0), Compression::fast));
    EXPECT_FALSE(std::filesystem::exists(dir / "KvK.h5"));
    EXPECT_THROW(writer.commit(), std::logic_error);
  }
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
}

std::vector<PlacedChunks> place_made_up_chunks(TableWriter& writer, const TableInfo& info) {
  const Layout layout(info.variant, info.material);
  std::vector<PlacedChunks> runs;
  // More streams than one system call takes.
  for (Index first = 0; first < layout.chunks(); first += 25) {
    std::vector<DeflatedChunk> chunks;
    for (Index chunk = first; chunk < std::min(first + 25, layout.chunks()); ++chunk)
      chunks.push_back(deflate_chunk(made_up_chunk(chunk_shape(info, layout), chunk), Compression::fast));
    runs.push_back(writer.place(std::move(chunks)));
  }
  return runs;
}

TEST(TableFile, HasTheSameBytesWhenThreadsWriteItBackwards) {
  const TempDir dir;
  const TableInfo info = made_up_info("KQvKR");
  TableWriter writer(dir / "backwards.h5", info);
  std::vector<PlacedChunks> runs = place_made_up_chunks(writer, info);
  EXPECT_LT(std::filesystem::file_size(dir / "backwards.h5.partial"), runs.front().pieces.back().offset);
  {
    std::vector<std::jthread> threads;
    while (!runs.empty()) {
      threads.emplace_back([&writer, run = std::move(runs.back())] { writer.write(run); });
      runs.pop_back();
    }
  }
  const ChunkShape shape = chunk_shape(info, Layout(info.variant, info.material));
  EXPECT_EQ(writer.read_chunk(30).checksum(), made_up_chunk(shape, 30).checksum());
  writer.commit();
  EXPECT_TRUE(read_file(dir / "backwards.h5") == read_file(write_made_up_table(dir.path(), info)));
}

TEST(TableFile, IsNotWholeUntilWhatIsPlacedIsWritten) {
  const TempDir dir;
  const TableInfo info = made_up_info("KvK");
  TableWriter writer(dir / "KvK.h5", info);
  place_made_up_chunks(writer, info);
  EXPECT_THAT([&] { writer.read_chunk(0); }, fails_with<Error>("does not read back"));
  EXPECT_THROW(writer.commit(), std::logic_error);
}

TEST(FileDriver, GivesTheBytesOfHdf5sOwn) {
  const TempDir dir;
  const hdf5::Lock lock;
  const auto fill = [&](const char* name, const hdf5::Handle& access) {
    const hdf5::Handle creation = hdf5::creation_list(H5P_FILE_CREATE);
    hdf5::Handle file(H5Fcreate((dir / name).c_str(), H5F_ACC_TRUNC, creation.id(), access.id()), name);
    for (const hsize_t size : {3, 5000, 40, 1}) {
      hdf5::write_array(file, std::to_string(size).c_str(), H5T_STD_U64LE, {size},
                        std::vector<std::uint64_t>(size, size));
      hdf5::write_text(file, std::to_string(size).c_str(), std::string(size, 'x'));
    }
    file.close();
    return read_file(dir / name);
  };
  const Descriptor descriptor(dir / "ours.h5", O_RDWR | O_CREAT);
  hdf5::Output output(descriptor);
  const std::string ours = fill("ours.h5", output.file_access());
#if H5_VERS_MAJOR < 2
  EXPECT_TRUE(ours == fill("stock.h5", hdf5::file_access()));
#else
  // The driver of HDF5 2 leaves wider gaps. Ours keeps the layout of 1.10's, whose file has this size.
  EXPECT_EQ(ours.size(), 47'478);
  const hdf5::Handle file(H5Fopen((dir / "ours.h5").c_str(), H5F_ACC_RDONLY, hdf5::file_access().id()), "ours.h5");
  for (const hsize_t size : {3, 5000, 40, 1}) {
    EXPECT_EQ(hdf5::read_array(file, std::to_string(size).c_str(), size), std::vector<std::uint64_t>(size, size));
    EXPECT_EQ(hdf5::read_text(file, std::to_string(size).c_str()), std::string(size, 'x'));
  }
#endif
}

TEST(TableFile, ReplacesWhatAKilledWriterLeft) {
  const TempDir dir;
  write_file(dir / "duck/KvK.h5.partial", std::string(100'000, 'x'));
  expect_made_up_chunks(TableFile(write_made_up_table(dir.path(), made_up_info("KvK"))));
  EXPECT_FALSE(std::filesystem::exists(dir / "duck/KvK.h5.partial"));
}

}  // namespace
}  // namespace ducktb::testing
