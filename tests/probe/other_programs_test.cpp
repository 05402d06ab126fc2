// Files that other HDF5 programs have rewritten, or hold open, are as good as ours.
#include "../support/made_up_table.h"
#include "../support/run_program.h"
#include "../support/tables.h"
#include "../support/temp_dir.h"
#include "io/hdf5/handles.h"

namespace ducktb::testing {
namespace {

std::vector<std::uint64_t> chunk_checksums_in(const std::filesystem::path& path) {
  const TableFile table(path);
  std::vector<std::uint64_t> checksums(table.layout().chunks());
  for (Index chunk = 0; chunk < checksums.size(); ++chunk) checksums[chunk] = table.read_chunk(chunk).checksum();
  return checksums;
}

TEST(OtherPrograms, MayRepackATable) {
  const TempDir dir;
  const auto expect_sound = [&](const std::filesystem::path& table, Arguments options) {
    SCOPED_TRACE(table.string() + ' ' + options.back());
    std::filesystem::remove(dir / "repacked.h5");
    options.insert(options.begin(), "h5repack");
    options.insert(options.end(), {table, dir / "repacked.h5"});
    ASSERT_EQ(Process(options).wait().status, 0);
    EXPECT_EQ(chunk_checksums_in(dir / "repacked.h5"), chunk_checksums_in(table));
  };
  const std::filesystem::path tables = shared_tables({"KRvK"}) / "duck";
  for (const char* filter : {"NONE", "GZIP=9", "FLET", "SHUF"}) expect_sound(tables / "KRvK.h5", {"-f", filter});
  for (const char* layout : {"CONTI", "score,gap,square:CHUNK=2x100x7"})
    expect_sound(tables / "KRvK.h5", {"-l", layout});
  expect_sound(tables / "KvK.h5", {"-f", "NONE"});
  const std::filesystem::path deep = write_made_up_table(dir.path(), made_up_info("KPvK", {}, 2));
  expect_sound(deep, {"-l", "score:CHUNK=1x5x1000"});
  expect_sound(deep, {"-f", "GZIP=1"});
}

TEST(OtherPrograms, MayHoldATableOpenForWriting) {
  const TempDir dir;
  const std::filesystem::path path = write_made_up_table(dir.path(), made_up_info("KRvK"));
  const std::vector<std::uint64_t> checksums = chunk_checksums_in(path);
  const hdf5::Lock lock;
  const hdf5::Handle writer(H5Fopen(path.c_str(), H5F_ACC_RDWR, hdf5::file_access().id()), "file");
  // One process cannot open a file both ways, but a copy has the writer's mark too.
  std::filesystem::copy_file(path, dir / "marked.h5");
  ASSERT_LT(H5Fopen((dir / "marked.h5").c_str(), H5F_ACC_RDONLY, H5P_DEFAULT), 0);
  EXPECT_EQ(chunk_checksums_in(dir / "marked.h5"), checksums);
}

}  // namespace
}  // namespace ducktb::testing
