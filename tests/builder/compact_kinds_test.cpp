#include <gtest/gtest.h>

#include <fstream>
#include <map>

#include "../support/builds.h"

namespace ducktb::testing {
namespace {

std::map<std::string, std::string> files_in(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& file : std::filesystem::directory_iterator(folder)) files[file.path().filename()] = read_file(file);
  return files;
}

// Builds KPvK and the five tables that it needs, at once or in the shortest goes, and returns the files.
std::map<std::string, std::string> build_pawn_set(Arguments more, bool in_goes) {
  const TempDir dir;
  more.insert(more.begin(), {"build", "KPvK", "--rules", "orthodox", "--dir", dir.string()});
  if (!in_goes) {
    const ProgramResult run = run_ducktb(more);
    EXPECT_EQ(run.status, 0) << run.err;
    return files_in(dir / "orthodox");
  }
  more.insert(more.end(), {"--threads", "1", "--time-limit", "1ms"});
  int stops = 0;
  while (run_ducktb(more).status == 75 && ++stops < 100) more.back() = std::to_string(stops * stops * stops) + "ms";
  EXPECT_GT(stops, 1);
  return files_in(dir / "orthodox");
}

TEST(CompactKinds, APackedBuildLeavesOnlyPackedFilesWithTheDenseChecksums) {
  const auto files = build_pawn_set({"--compression", "packed"}, false);
  ASSERT_EQ(files.size(), 6);
  const TempDir dir;
  const std::filesystem::path dense = shared_tables({"KPvK"}, variant_of(Rules::orthodox)) / "orthodox";
  for (const auto& [name, bytes] : files) {
    write_file(dir / name, bytes);
    const TableFile packed(dir / name);
    EXPECT_EQ(packed.kind(), TableKind::packed);
    EXPECT_EQ(packed.info().checksum, TableFile((dense / name).replace_extension(".h5")).info().checksum);
  }
  EXPECT_TRUE(build_pawn_set({"--compression", "packed"}, true) == files);
}

// The figures are those of its dense file.
TEST(CompactKinds, FiveMenWithThreeAlikeArePackedWithNoDenseCopy) {
  struct Watcher final : BuildObserver {
    void on_progress(const Material& /*material*/, const Progress& progress) override {
      EXPECT_FALSE(std::filesystem::exists(dir / "duck/KNNNvK.h5.partial"));
      if (progress.phase == Phase::compressing && 3 * progress.done > progress.total && !has_stopped) stop = true;
    }
    void on_note(std::string_view text) override { EXPECT_EQ(text.find("anew"), text.npos) << text; }
    TempDir dir;
    std::atomic<bool> stop = false;
    bool has_stopped = false;
  } watcher;
  std::filesystem::create_directory(watcher.dir / "duck");
  for (const char* name : {"duck/KvK.h5", "duck/KNvK.h5", "duck/KNNvK.h5"})
    std::filesystem::copy_file(shared_tables({"KNNvK"}) / name, watcher.dir / name);
  BuildOptions options;
  options.dir = watcher.dir.path();
  options.compression = Compression::packed;
  options.observer = &watcher;
  options.stop = &watcher.stop;
  options.threads = 1;
  const std::vector materials{Material("KNNN", "K")};
  EXPECT_THROW(build_tables(materials, options), Stopped);
  std::ofstream(watcher.dir / "duck/KNNNvK.dtp.partial", std::ios::app) << std::string(1 << 23, 'x');
  watcher.has_stopped = true;
  watcher.stop = false;
  options.threads = 2;
  build_tables(materials, options);
  const TableFile table(watcher.dir / "duck/KNNNvK.dtp");
  EXPECT_EQ(checksum_text(table.info().checksum), "868b3e161ade9842");
  EXPECT_EQ(table.info().statistics[white].wins, 152490240U);
  EXPECT_EQ(table.info().statistics[white].longest_win_fen, "7N/6kN/8/6*1/8/8/8/KN6 w - - 0 1");
  const ProgramResult verified = run_ducktb({"verify", "KNNNvK", "--sample", "30", "--dir", watcher.dir.string()});
  EXPECT_EQ(verified.status, 0) << verified.out << verified.err;
}

TEST(CompactKinds, ADenseCopyGoesAsSoonAsItsLastReaderIsFinished) {
  struct Watcher final : BuildObserver {
    void on_start(const Material& /*material*/, std::size_t /*tables_left*/) override {
      const auto is_dense = [](const auto& file) { return file.path().extension() == ".h5"; };
      most_dense =
          std::max(most_dense, std::ranges::count_if(std::filesystem::directory_iterator(dir / "duck"), is_dense));
    }
    TempDir dir;
    std::ptrdiff_t most_dense = 0;
  } watcher;
  BuildOptions options;
  options.dir = watcher.dir.path();
  options.compression = Compression::packed;
  options.threads = 1;
  options.observer = &watcher;
  build_tables(std::vector{Material("KQ", "K"), Material("KR", "K"), Material("KB", "K")}, options);
  EXPECT_EQ(watcher.most_dense, 1);  // KvK
}

TEST(CompactKinds, ADenseBuildStartsFromPackedTables) {
  const Rebuild rebuild("KPvK");
  ASSERT_EQ(run_ducktb({"build", "KQvK", "KRvK", "--compression", "packed", "--dir", rebuild.options().dir}).status, 0);
  ASSERT_FALSE(std::filesystem::exists(rebuild.options().dir / "duck/KQvK.h5"));
  run_program(rebuild.command());
  EXPECT_TRUE(read_file(rebuild.table()) == read_file(shared_tables({"KPvK"}) / "duck/KPvK.h5"));
}

TEST(CompactKinds, ResultsHaveTheSameBytesFromEitherKernelAndInGoes) {
  const auto files = build_pawn_set({"--metric", "wdl", "--threads", "3"}, false);
  ASSERT_EQ(files.size(), 6);
  for (const auto& file : files) EXPECT_TRUE(file.first.ends_with(".wdl")) << file.first;
  EXPECT_TRUE(build_pawn_set({"--metric", "wdl"}, true) == files);
  EXPECT_TRUE(build_pawn_set({"--metric", "wdl", "--kernel", "reference"}, false) == files);
}

TEST(CompactKinds, ADtzBuildStartsFromResults) {
  const TempDir dir;
  ASSERT_EQ(run_ducktb({"build", "KPvK", "--metric", "wdl", "--dir", dir.string()}).status, 0);
  ASSERT_EQ(run_ducktb({"build", "KPvK", "--metric", "dtz", "--dir", dir.string()}).status, 0);
  EXPECT_EQ(files_in(dir / "duck").size(), 6 + 1);
  EXPECT_EQ(TableFile(dir / "duck/KPvK.dtz.h5").info().checksum,
            TableFile(shared_tables({"KPvK"}, {}, Metric::dtz) / "duck/KPvK.dtz.h5").info().checksum);
}

}  // namespace
}  // namespace ducktb::testing
