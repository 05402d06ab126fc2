// Files that other HDF5 programs have rewritten, or hold open, are as good as ours.
#include "../support/made_up_table.h"
#include "../support/run_program.h"
#include "../support/temp_dir.h"
#include "io/hdf5/handles.h"

namespace ducktb::testing {
namespace {

void expect_made_up_chunks(const std::filesystem::path& path) {
  const TableFile table(path);
  for (Index chunk = 0; chunk < table.layout().chunks(); ++chunk)
    ASSERT_EQ(table.read_chunk(chunk).checksum(),
              made_up_chunk(chunk_shape(table.info(), table.layout()), chunk).checksum());
}

TEST(OtherPrograms, MayRepackATable) {
  const TempDir dir;
  const auto expect_sound = [&](const std::filesystem::path& table, Arguments options) {
    SCOPED_TRACE(table.string() + ' ' + options.back());
    std::filesystem::remove(dir / "repacked.h5");
    options.insert(options.begin(), "h5repack");
    options.insert(options.end(), {table, dir / "repacked.h5"});
    ASSERT_EQ(Process(options).wait().status, 0);
    expect_made_up_chunks(dir / "repacked.h5");
  };
  const auto deep = write_made_up_table(dir.path(), made_up_info("KRvK", {}, 2));
  for (const char* filter : {"NONE", "GZIP=9", "FLET", "SHUF"}) expect_sound(deep, {"-f", filter});
  for (const char* layout : {"CONTI", "score,gap,square:CHUNK=2x100x7"}) expect_sound(deep, {"-l", layout});
  expect_sound(write_made_up_table(dir.path(), made_up_info("KvK")), {"-f", "NONE"});
  expect_sound(write_made_up_table(dir.path(), made_up_info("KPvK")), {"-l", "score:CHUNK=1x5x1000"});
}

TEST(OtherPrograms, MayHoldATableOpenForWriting) {
  const TempDir dir;
  const std::filesystem::path path = write_made_up_table(dir.path(), made_up_info("KRvK"));
  const hdf5::Lock lock;
  const hdf5::Handle writer(H5Fopen(path.c_str(), H5F_ACC_RDWR, hdf5::file_access().id()), "file");
  // One process cannot open a file both ways, but a copy has the writer's mark too.
  std::filesystem::copy_file(path, dir / "marked.h5");
  ASSERT_LT(H5Fopen((dir / "marked.h5").c_str(), H5F_ACC_RDONLY, H5P_DEFAULT), 0);
  expect_made_up_chunks(dir / "marked.h5");
}

}  // namespace
}  // namespace ducktb::testing
