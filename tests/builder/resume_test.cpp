#include <gtest/gtest.h>

#include <random>
#include <set>

#include "../support/builds.h"

namespace ducktb::testing {
namespace {

// Builds in this process, and asks for a stop at a given report of progress.
class Interrupter final : public BuildObserver {
 public:
  // False if it stopped.
  bool build(const Rebuild& rebuild, int reports_until_stop, int threads) {
    BuildOptions options = rebuild.options();
    options.observer = this;
    options.stop = &stop_;
    options.threads = threads;
    stop_ = false;
    reports_left_ = reports_until_stop;
    try {
      build_tables(std::vector{rebuild.material()}, options);
      return true;
    } catch (const Stopped&) {
      return false;
    }
  }

  void on_progress(const Material& /*material*/, const Progress& /*progress*/) override {
    ++reports_;
    if (--reports_left_ == 0) stop_ = true;
  }
  int reports() const { return reports_; }

 private:
  std::atomic<bool> stop_ = false;
  std::atomic<int> reports_left_ = 0;
  std::atomic<int> reports_ = 0;
};

TEST(Resume, FourMenInGoesOfAFifthGiveTheSameBytes) {
  for (const auto& [name, rules] : {std::pair{"KQvKR", Rules::duck}, {"KPvK", Rules::orthodox}}) {
    const Rebuild rebuild(name, variant_of(rules));
    Interrupter interrupter;
    ASSERT_TRUE(interrupter.build(rebuild, 0, 2));
    const int fifth = interrupter.reports() / 5 + 1;
    std::filesystem::remove(rebuild.table());
    int stops = 0;
    while (!interrupter.build(rebuild, fifth, 1 + stops % 3)) {
      ASSERT_LT(++stops, 10) << name;
      ASSERT_FALSE(std::filesystem::exists(rebuild.table()));
    }
    EXPECT_GE(stops, 3) << name;
    EXPECT_TRUE(rebuild.is_right());
  }
}

// Eight threads stop after a run of waves, and one thread after any ply.
TEST(Resume, FewAndManyThreadsTakeOverFromEachOther) {
  const Rebuild rebuild("KBvK");
  Interrupter interrupter;
  int stops = 0;
  while (!interrupter.build(rebuild, stops % 2 == 0 ? 5 : 1, stops % 2 == 0 ? 1 : 8)) ASSERT_LT(++stops, 30);
  EXPECT_GE(stops, 3);
  EXPECT_TRUE(rebuild.is_right());
}

// Stops at the first report of one phase, and notes which phases report.
struct PhaseWatcher final : BuildObserver {
  void on_progress(const Material& /*material*/, const Progress& progress) override {
    seen.insert(progress.phase);
    if (progress.phase == stop_in) stop = true;
  }

  std::optional<Phase> stop_in;
  std::atomic<bool> stop = false;
  std::set<Phase> seen;
};

TEST(Resume, ChunksAreSavedOnlyAfterAStopOrForACheckpoint) {
  const Rebuild rebuild("KPvK");
  BuildOptions options = rebuild.options();
  options.threads = 1;
  const auto copies_saved_chunks = [&](std::optional<Phase> stop_in) {
    std::filesystem::remove(rebuild.table());
    PhaseWatcher watcher;
    watcher.stop_in = stop_in;
    options.observer = &watcher;
    options.stop = &watcher.stop;
    build_tables(std::vector{rebuild.material()}, options);
    EXPECT_TRUE(rebuild.is_right());
    return watcher.seen.contains(Phase::writing);
  };
  EXPECT_FALSE(copies_saved_chunks({}));
  EXPECT_THROW(copies_saved_chunks(Phase::compressing), Stopped);
  EXPECT_THROW(copies_saved_chunks(Phase::writing), Stopped);
  EXPECT_TRUE(copies_saved_chunks({}));
  options.checkpoint_every = std::chrono::milliseconds(10);
  EXPECT_TRUE(copies_saved_chunks({}));
}

TEST(Resume, ATimeLimitOfNothingStillGetsThere) {
  const Rebuild rebuild("KQvK");
  int stops = 0;
  for (ProgramResult run; (run = run_program(rebuild.command({"--time-limit", "0"}))).status != 0;) {
    ASSERT_EQ(run.status, 75) << run.err;
    ASSERT_LT(++stops, 300);
  }
  EXPECT_GT(stops, 0);
  EXPECT_TRUE(rebuild.is_right());
}

TEST(Resume, EachSignalSavesFourMenAndExits75) {
  const Rebuild rebuild("KQvKR");
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) {
    Process build(rebuild.command({"--threads", "1", "--checkpoint-every", "1h"}));
    ASSERT_TRUE(build.await_err("KQvKR: started"));
    build.signal(signal);
    EXPECT_EQ(build.wait().status, 75);
    EXPECT_TRUE(std::filesystem::exists(rebuild.work() / "checkpoint"));
  }
  const ProgramResult last = run_program(rebuild.command());
  EXPECT_TRUE(mentions(last.err, "resum")) << last.err;
  EXPECT_TRUE(rebuild.is_right());
}

TEST(Resume, FourMenKilledAtSeededMomentsGiveTheSameBytes) {
  std::mt19937 random(9);
  for (const char* name : {"KQvKR", "KRvKP"}) {
    const Rebuild rebuild(name);
    int kills = 0;
    // The moments grow later, so that a slow machine gets through as well.
    for (int status = -1; status != 0; ++kills) {
      const std::string threads = std::to_string(1 + random() % 3);
      Process build(rebuild.command({"--threads", threads, "--checkpoint-every", "50ms"}));
      build.await_err("started");
      ::usleep(random() % (10000 << std::min(kills, 10)));
      build.signal(SIGKILL);
      const ProgramResult run = build.wait();
      status = run.status;
      ASSERT_TRUE(status == 0 || status == 128 + SIGKILL) << run.err;
      ASSERT_FALSE(mentions(run.err, "damaged")) << run.err;
    }
    EXPECT_GT(kills, 1);
    EXPECT_TRUE(rebuild.is_right());
  }
}

void stop_part_way(const Rebuild& rebuild) { ASSERT_FALSE(Interrupter().build(rebuild, 12, 1)); }

TEST(Resume, ADamagedCheckpointIsNoticed) {
  for (const std::string_view extension : {"", ".log"}) {
    const Rebuild rebuild("KRvK");
    stop_part_way(rebuild);
    for (const auto& file : std::filesystem::directory_iterator(rebuild.work())) {
      if (file.path().extension() != extension) continue;
      std::string bytes = read_file(file);
      bytes[bytes.size() / 2] ^= 4;
      write_file(file, bytes);
    }
    const ProgramResult run = run_program(rebuild.command());
    EXPECT_TRUE(mentions(run.err, "is damaged")) << run.err;
    EXPECT_TRUE(rebuild.is_right()) << run.err;
  }
}

TEST(Resume, AForeignCheckpointIsNoticed) {
  const Rebuild other("KNvK");
  stop_part_way(other);
  const Rebuild rebuild("KRvK");
  std::filesystem::rename(other.work(), rebuild.work());
  const ProgramResult run = run_program(rebuild.command());
  EXPECT_TRUE(mentions(run.err, "another build")) << run.err;
  EXPECT_TRUE(rebuild.is_right());
}

TEST(Resume, TheScratchFolderTakesTheWorkAndIsLeftWithoutFiles) {
  const Rebuild rebuild("KRvK");
  const TempDir scratch;
  const auto files_in_scratch = [&] {
    return std::ranges::count_if(std::filesystem::recursive_directory_iterator(scratch.path()),
                                 [](const auto& file) { return file.is_regular_file(); });
  };
  EXPECT_EQ(run_program(rebuild.command({"--scratch", scratch.string(), "--time-limit", "0"})).status, 75);
  EXPECT_GT(files_in_scratch(), 0);
  EXPECT_FALSE(std::filesystem::exists(rebuild.work()));
  run_program(rebuild.command({"--scratch", scratch.string()}));
  EXPECT_TRUE(rebuild.is_right());
  EXPECT_EQ(files_in_scratch(), 0);
}

}  // namespace
}  // namespace ducktb::testing
