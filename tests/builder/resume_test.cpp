#include <gtest/gtest.h>

#include <random>
#include <thread>
#include <utility>

#include "../support/half_way.h"
#include "io/scratch/journal.h"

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

TEST(Resume, FewAndManyThreadsTakeOverFromEachOther) {
  const Rebuild rebuild("KBvK");
  Interrupter interrupter;
  int stops = 0;
  while (!interrupter.build(rebuild, 5, stops % 2 == 0 ? 1 : 8)) ASSERT_LT(++stops, 30);
  EXPECT_GE(stops, 3);
  EXPECT_TRUE(rebuild.is_right());
}

std::string partial_file(const Rebuild& rebuild) { return rebuild.table().string() + ".partial"; }

TEST(Resume, AnUnfinishedFileIsTakenUpWhereItEnds) {
  const Rebuild rebuild("KPvK");
  HalfWay watcher(rebuild, Phase::writing);
  watcher.build(rebuild, rebuild.options());
  EXPECT_EQ(watcher.first->phase, Phase::writing);
  EXPECT_GT(2 * watcher.first->done, watcher.first->total);
  EXPECT_TRUE(rebuild.is_right());
}

TEST(Resume, AnUnfinishedFileThatIsDamagedOrGoneIsWrittenAgainFromTheSavedWork) {
  for (const bool gone : {false, true}) {
    const Rebuild rebuild("KPvK");
    HalfWay watcher(rebuild, Phase::writing);
    std::string bytes = read_file(partial_file(rebuild));
    bytes[bytes.size() - 20] ^= 1;
    write_file(partial_file(rebuild), bytes);
    if (gone) std::filesystem::remove(partial_file(rebuild));
    watcher.build(rebuild, rebuild.options());
    EXPECT_TRUE(mentions(watcher.notes, "damaged or missing")) << watcher.notes;
    EXPECT_EQ(watcher.first->phase, Phase::writing);
    EXPECT_TRUE(rebuild.is_right());
  }
}

TEST(Resume, FourMenWithNoPawnGoOnWithTheirUnfinishedFile) {
  const Rebuild rebuild("KRvKR");
  HalfWay watcher(rebuild, Phase::compressing);
  watcher.build(rebuild, rebuild.options());
  EXPECT_EQ(watcher.first->phase, Phase::compressing);
  EXPECT_GT(2 * watcher.first->done, watcher.first->total);
  EXPECT_TRUE(rebuild.is_right());
}

TEST(Resume, StagesThatWereCompressedOneWayEndInAFileOfTheOther) {
  const Rebuild rebuild("KPvK");
  BuildOptions options = rebuild.options();
  options.compression = Compression::best;
  HalfWay watcher(rebuild, Phase::writing);
  watcher.build(rebuild, options);
  const std::string resumed = read_file(rebuild.table());
  std::filesystem::remove(rebuild.table());
  watcher.fraction = 0;
  watcher.build(rebuild, options);
  EXPECT_TRUE(read_file(rebuild.table()) == resumed);
}

TEST(Resume, AnotherCompressionOrKernelKeepsTheWork) {
  for (const Phase phase : {Phase::solving, Phase::writing}) {
    const Rebuild rebuild("KPvK");
    HalfWay watcher(rebuild, phase);
    for (const Arguments& other : {Arguments{"--compression", "best"}, Arguments{"--kernel", "reference"}}) {
      const ProgramResult run =
          run_program(rebuild.command({other[0], other[1], "--time-limit", "0", "--threads", "1"}));
      EXPECT_EQ(run.status, 75) << run.err;
    }
    watcher.build(rebuild, rebuild.options());
    EXPECT_TRUE(mentions(watcher.notes, "resumes")) << watcher.notes;
    EXPECT_EQ(watcher.first->phase, phase);
    EXPECT_TRUE(rebuild.is_right());
  }
}

// A signal comes while the passes run, and each run gets a little further.
TEST(Resume, FourMenStoppedInMidPlyGiveTheSameBytes) {
  struct Alarm final : BuildObserver {
    void on_progress(const Material& /*material*/, const Progress& progress) override {
      if (progress.phase != Phase::solving || ++plies < 3 || timer.joinable()) return;
      timer = std::jthread([this] {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        stop = true;
      });
    }
    int plies = 0;
    std::atomic<bool> stop = false;
    std::jthread timer;
  };
  const Rebuild rebuild("KQvKR");
  BuildOptions options = rebuild.options();
  for (const int threads : {1, 2, 32, 1}) {
    Alarm alarm;
    options.observer = &alarm;
    options.stop = &alarm.stop;
    options.threads = threads;
    EXPECT_THROW(build_tables(std::vector{rebuild.material()}, options), Stopped);
  }
  run_program(rebuild.command());
  EXPECT_TRUE(rebuild.is_right());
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
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGHUP}) {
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
  for (const std::string_view extension : {"", ".log", ".index"}) {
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

TEST(Resume, TheWorkOfOtherPiecesIsKeptUnlessReplaceIsGiven) {
  const TempDir dir;
  const auto build = [&](const char* piece, Arguments more = {}) {
    more.insert(more.begin(), {"build", "KXvK", "--piece", piece, "--dir", dir.string()});
    return run_ducktb(more);
  };
  ASSERT_EQ(run_ducktb({"build", "KvK", "--dir", dir.string()}).status, 0);
  ASSERT_EQ(build("X=W", {"--time-limit", "0"}).status, 75);
  for (const char* kernel : {"rows", "reference"}) {
    const ProgramResult refused = build("X=F", {"--kernel", kernel});
    EXPECT_EQ(refused.status, 1);
    EXPECT_TRUE(mentions(refused.err, "X=W") && mentions(refused.err, "--replace")) << refused.err;
  }
  EXPECT_TRUE(mentions(build("X=W", {"--time-limit", "0"}).err, "resumes from"));
  EXPECT_EQ(build("X=F", {"--replace"}).status, 0);

  // Nor is it swept up beside a finished table.
  ASSERT_EQ(build("X=W", {"--replace", "--time-limit", "0"}).status, 75);
  write_file(dir / "duck/KXvK.h5.lock", "");
  EXPECT_EQ(build("X=F").status, 0);
  EXPECT_TRUE(mentions(build("X=W", {"--replace"}).err, "resumes from"));
}

TEST(Resume, TheWorkOfAnotherReleaseStartsAgainSayingSo) {
  const Rebuild rebuild("KRvK");
  Journal(rebuild.work(), 0).checkpoint("ducktb journal 1\n3 1 KRvK duck dtm 0 0", {});
  const ProgramResult run = run_program(rebuild.command());
  EXPECT_TRUE(mentions(run.err, "another release")) << run.err;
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
