#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "../support/builds.h"
#include "base/units.h"
#include "builder/plan/memory_plan.h"
#include "builder/table_builder.h"

namespace ducktb::testing {
namespace {

TEST(Build, AnyNumberOfThreadsGivesTheSameBytes) {
  const Rebuild rebuild("KQvK");
  for (const Kernel kernel : {Kernel::rows, Kernel::reference}) {
    BuildOptions options = rebuild.options();
    options.kernel = kernel;
    options.threads = 3;
    std::filesystem::remove(rebuild.table());
    build_tables(std::vector{rebuild.material()}, options);
    EXPECT_TRUE(rebuild.is_right());
  }
}

int most_tasks_while_solving(const std::filesystem::path& trace) {
  std::ptrdiff_t most = 0;
  std::string phase;
  std::ifstream lines(trace);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("phase")) phase = line;
    if (phase == "phase solving" && line.starts_with("parallel")) most = std::max(most, std::ranges::count(line, ' '));
  }
  return static_cast<int>(most);
}

// From eight threads on, a heavy tile's pass is split. Under dtc some parts wait to be committed.
TEST(Build, ManyThreadsShareOneTileAndGiveTheSameBytes) {
  for (const Metric metric : {Metric::dtm, Metric::dtc}) {
    const Rebuild rebuild("KRvK", {}, metric);
    const TempDir dir;
    run_program(rebuild.command({"--threads", "8", "--trace", dir / "trace"}));
    EXPECT_TRUE(rebuild.is_right());
    EXPECT_EQ(most_tasks_while_solving(dir / "trace"), 8) << "the one tile of a side was not split";
  }
}

// With less than ample memory the tiles' bytes are counted, and a sweep is split only if it surely fits.
TEST(Build, FourMenOnManyThreadsGiveTheSameBytesWithLittleToSpare) {
  const Rebuild rebuild("KQvKR");
  BuildOptions options = rebuild.options();
  options.threads = 8;
  const std::uint64_t budget = estimate_needs(rebuild.material(), options).memory + 5 * mebibyte;
  options.memory = budget;
  ASSERT_FALSE(
      MemoryPlan(Tiling(options.variant, Metric::dtm, rebuild.material()), options, budget).tile_budget().ample);
  run_program(rebuild.command({"--threads", "8", "--memory", std::to_string(budget >> 10) + "K"}));
  EXPECT_TRUE(rebuild.is_right());
}

// Under dtc the tracks of earlier placements change the side that is not in turn.
TEST(Build, FourMenWithAPawnOnManyThreadsGiveTheSameBytes) {
  const Rebuild rebuild("KRvKP", variant_of(Rules::orthodox), Metric::dtc);
  run_program(rebuild.command({"--threads", "8"}));
  EXPECT_TRUE(rebuild.is_right());
}

TEST(Build, FourMenGiveTheSameBytesOnOneCoreOrMany) {
  for (const char* name : {"KQvKR", "KPvK"}) {
    const Rebuild rebuild(name);
    for (const char* threads : {"1", "9"}) {
      std::filesystem::remove(rebuild.table());
      run_program(rebuild.command({"--threads", threads}));
      EXPECT_TRUE(rebuild.is_right()) << threads;
    }
  }
}

// Its last stages have scores of two bytes, and its first ones do not. With little memory the journal is on disk.
TEST(Build, FourMenWithAPawnKeepLittleSavedWork) {
  struct DiskWatcher final : BuildObserver {
    void on_progress(const Material& /*material*/, const Progress& /*progress*/) override {
      std::uintmax_t bytes = 0;
      std::error_code absent;
      for (const auto& file : std::filesystem::directory_iterator(work, absent)) bytes += file.file_size();
      most = std::max(most, bytes);
    }
    std::filesystem::path work;
    std::uintmax_t most = 0;
  } watcher;
  const Rebuild rebuild("KNvKP");
  watcher.work = rebuild.work();
  BuildOptions options = rebuild.options();
  options.observer = &watcher;
  options.threads = 2;
  options.memory = 100 * mebibyte;
  build_tables(std::vector{rebuild.material()}, options);
  EXPECT_TRUE(rebuild.is_right());
  EXPECT_EQ(TableFile(rebuild.table()).info().score_bytes, 2);
  EXPECT_GT(watcher.most, std::filesystem::file_size(rebuild.table()) / 2);
  EXPECT_LT(watcher.most, std::filesystem::file_size(rebuild.table()) * 2);
}

// Builds the table with each kernel, on the same smaller tables.
bool kernels_agree(std::string_view name, const Variant& variant, Metric metric) {
  const TempDir dir;
  BuildOptions options;
  options.dir = dir.path();
  options.variant = variant;
  options.metric = metric;
  const std::vector materials{Material::parse(variant, name)};
  const std::filesystem::path path = table_path(dir.path(), variant.rules, metric, materials[0]);
  build_tables(materials, options);
  const std::string by_rows = read_file(path);
  std::filesystem::remove(path);
  options.kernel = Kernel::reference;
  build_tables(materials, options);
  return read_file(path) == by_rows;
}

TEST(Kernels, AgreeUnderDuckRules) {
  EXPECT_TRUE(kernels_agree("KvK", {}, Metric::dtm));
  EXPECT_TRUE(kernels_agree("KBvK", {}, Metric::dtm));
  EXPECT_TRUE(kernels_agree("KNvK", {}, Metric::dtc));
  EXPECT_TRUE(kernels_agree("KPvK", {}, Metric::dtz));
}

TEST(Kernels, AgreeUnderOrthodoxRules) {
  const Variant orthodox = variant_of(Rules::orthodox);
  EXPECT_TRUE(kernels_agree("KPvK", orthodox, Metric::dtm));
  EXPECT_TRUE(kernels_agree("KHvK", orthodox, Metric::dtc));
  EXPECT_TRUE(kernels_agree("KRvK", orthodox, Metric::dtz));
  EXPECT_TRUE(kernels_agree("KKvK", orthodox, Metric::dtm));
}

// Two of its rays reach one square by different paths.
TEST(Kernels, AgreeOnOverlappingRays) {
  EXPECT_TRUE(kernels_agree("KXvK", variant_of(Rules::duck, {"X=mRcDD"}), Metric::dtm));
}

// Two or three leapers, riders and lame leapers, with modes and directions.
std::string random_betza(std::mt19937& random) {
  const auto one_of = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  std::string betza;
  for (unsigned parts = 2 + random() % 2; parts > 0; --parts) {
    const std::string_view atom =
        one_of({"W", "F", "D", "A", "N", "C", "Z", "R", "B", "R3", "B2", "NN", "DD", "nN", "nA", "nD"});
    const char* direction = one_of({"", "", "", "", "f", "b", "l", "r"});
    betza += fmt::format("{}{}{}", direction, one_of({"", "", "", "m", "c"}), atom);
  }
  return betza;
}

TEST(Kernels, AgreeOnSeededBetzaPieces) {
  std::mt19937 random(20);
  for (int piece = 0; piece < 4; ++piece) {
    const std::string definition = "X=" + random_betza(random);
    const Variant variant = variant_of(piece % 2 == 0 ? Rules::duck : Rules::orthodox, {definition});
    EXPECT_TRUE(kernels_agree("KXvK", variant, static_cast<Metric>(piece % 3))) << definition;
  }
}

}  // namespace
}  // namespace ducktb::testing
