#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "../support/builds.h"
#include "../support/made_up_table.h"
#include "builder/plan/plan.h"
#include "io/posix/file_lock.h"

namespace ducktb::testing {
namespace {

std::string last_line(const std::string& text) { return text.substr(text.rfind('\n', text.size() - 2) + 1); }

TEST(Folder, TwoProcessesBuildEachTableOnce) {
  const TempDir dir;
  const Arguments command{ducktb_program, "build", "--men", "3", "--dir", dir.string(), "--threads", "1"};
  Process first(command);
  Process second(command);
  const std::array runs{first.wait(), second.wait()};
  for (const ProgramResult& run : runs) EXPECT_EQ(std::ranges::count(run.out, '\n'), 6) << run.err;
  const std::filesystem::path shared = shared_tables({"KPvK"});
  for (const auto& file : std::filesystem::directory_iterator(dir / "duck")) {
    const std::string started = file.path().stem().string() + ": started";
    EXPECT_NE(mentions(runs[0].err, started), mentions(runs[1].err, started)) << file;
    EXPECT_TRUE(read_file(file) == read_file(shared / "duck" / file.path().filename())) << file;
  }
}

TEST(Folder, WithoutFlockEachTableIsStillBuiltOnceAndAKilledBuildHoldsNone) {
  const Rebuild rebuild("KPvK");
  const Arguments command = with_mock("no_flock", rebuild.command({"--threads", "1", "--checkpoint-every", "0"}));
  {
    Process killed(command);
    ASSERT_TRUE(await_file(killed, rebuild.work() / "checkpoint")) << killed.err();
    EXPECT_TRUE(FileLock::is_held(rebuild.table()));
  }
  EXPECT_FALSE(FileLock::is_held(rebuild.table()));
  ASSERT_TRUE(std::filesystem::is_symlink(rebuild.table().string() + ".claim"));
  Process first(with_mock("no_flock", rebuild.command()));
  Process second(with_mock("no_flock", rebuild.command()));
  const std::array runs{first.wait(), second.wait()};
  for (const ProgramResult& run : runs) EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_NE(mentions(runs[0].err, "KPvK: started"), mentions(runs[1].err, "KPvK: started"));
  EXPECT_TRUE(rebuild.is_right());
}

TEST(Folder, NewTablesJoinThoseThatTheFolderItselfHolds) {
  const TempDir dir;
  const std::string duck = dir / "duck";
  ASSERT_EQ(run_ducktb({"build", "KvK", "--dir", dir.path()}).status, 0);
  for (const Arguments& command :
       {Arguments{"build", "KRvK", "--dir", duck},
        {"build", duck + "/KRvK.h5", "--compression", "packed"},
        {"build", "KBvK", "--metric", "wdl", "--dir", duck},
        {"convert", "KNvK", "--dir", shared_tables({"KNvK"}), "--to", duck, "--compression", "fast"}}) {
    const ProgramResult run = run_ducktb(command);
    EXPECT_EQ(run.status, 0) << run.err;
  }
  std::set<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(duck)) names.insert(file.path().filename());
  EXPECT_EQ(names, (std::set<std::string>{"KBvK.wdl", "KNvK.h5", "KRvK.dtp", "KvK.dtp", "KvK.wdl"}));

  const auto lock = FileLock::try_take(duck + "/KQvK.h5");
  for (const std::string& given : {dir.string(), duck}) {
    EXPECT_TRUE(mentions(run_ducktb({"status", "KQvK", "--dir", given}).out, "1 finished, 1 running"));
    EXPECT_TRUE(mentions(run_ducktb({"build", "KQvK", "--dir", given, "--time-limit", "0.1"}).err, "waiting for KQvK"));
  }
}

TEST(Folder, ALooseTableOfOtherRulesIsNotWrittenOver) {
  const TempDir dir;
  const Variant orthodox = variant_of(Rules::orthodox);
  std::filesystem::copy(shared_tables({"KBvK"}) / "duck/KBvK.h5", dir.path());
  std::filesystem::copy(shared_tables({"KRvK"}, orthodox) / "orthodox/KRvK.h5", dir.path());
  const ProgramResult run = run_ducktb({"build", "KRvK", "--dir", dir.path(), "--threads", "1"});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(TableFile(dir / "KRvK.h5").info().variant.rules, Rules::orthodox);
  EXPECT_EQ(TableFile(dir / "duck/KRvK.h5").info().variant.rules, Rules::duck);
}

TEST(Folder, ATableThatFailsHoldsUpOnlyThoseThatNeedIt) {
  const TempDir dir;
  write_file(dir / "duck/KBvK.h5", "not a table");
  write_file(dir / "duck/KRvK.h5.partial/in the way", "");
  const ProgramResult run = run_ducktb({"build", "--men", "3", "--dir", dir.string(), "--threads", "1"});
  EXPECT_EQ(run.status, 1);
  EXPECT_TRUE(mentions(run.err, "KBvK.h5")) << run.err;
  for (const char* built : {"duck/KQvK.h5", "duck/KNvK.h5"}) EXPECT_TRUE(std::filesystem::exists(dir / built));
  for (const char* held : {"duck/KRvK.h5", "duck/KPvK.h5"}) EXPECT_FALSE(std::filesystem::exists(dir / held));
}

TEST(Folder, ALockedTableIsWaitedForAfterOtherWork) {
  const Rebuild rebuild("KQvK");
  auto lock = FileLock::try_take(rebuild.table());
  Process build(rebuild.command({"KRvK"}));
  ASSERT_TRUE(build.await_err("waiting for KQvK"));
  EXPECT_TRUE(mentions(build.err(), "KRvK: finished"));
  EXPECT_EQ(run_program(rebuild.command({"--time-limit", "0.1"})).status, 75);
  EXPECT_FALSE(std::filesystem::exists(rebuild.table()));
  lock.reset();
  EXPECT_EQ(build.wait().status, 0);
  EXPECT_TRUE(rebuild.is_right());
}

TEST(Folder, WhatAKilledBuildLeftBesideItsFinishedTableIsRemoved) {
  const Rebuild rebuild("KQvK");
  run_program(rebuild.command());
  write_file(rebuild.work() / "checkpoint", "saved");
  write_file(rebuild.table().string() + ".lock", "");
  EXPECT_TRUE(mentions(last_line(run_program(rebuild.command()).out), "already there"));
  EXPECT_TRUE(rebuild.is_right());
}

TEST(Folder, ABadFileIsNeitherTrustedNorDestroyedUnasked) {
  const Rebuild rebuild("KQvK");
  run_program(rebuild.command());
  const std::string whole = read_file(rebuild.table());
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  const std::string foreign = read_file(rebuild.table().parent_path() / "KvK.h5");
  for (const std::string& bad : {std::string(), whole.substr(0, whole.size() - 9), flipped, foreign}) {
    write_file(rebuild.table(), bad);
    const ProgramResult refused = run_program(rebuild.command());
    EXPECT_EQ(refused.status, 1);
    EXPECT_TRUE(mentions(refused.err, rebuild.table().string())) << refused.err;
    EXPECT_TRUE(read_file(rebuild.table()) == bad);
    run_program(rebuild.command({"--replace"}));
    EXPECT_TRUE(rebuild.is_right());
  }
}

TEST(Folder, FiveMenThatAreNeitherNamedNorNeededAreReadThroughOnlyForReplace) {
  const TempDir dir;
  BuildOptions options;
  options.dir = dir.path();
  options.variant = variant_of(Rules::orthodox);
  const std::vector named{Material::parse(options.variant, "KQQPvK")};
  const std::vector unneeded{Material::parse(options.variant, "KQQQvK")};
  for (const PlannedTable& table : make_plan(named, settled(options)))
    write_uniform_table(dir.path(), made_up_info(table.material.name(), options.variant),
                        Entry::uniform(Score::draw()));
  const auto damage = [&](std::string_view name) {
    const std::filesystem::path path = dir / fmt::format("orthodox/{}.h5", name);
    std::string bytes = read_file(path);
    std::fill_n(&bytes[bytes.size() / 3], 64, 'x');
    write_file(path, bytes);
    return fails_with<BadTable>(path, "bad chunk");
  };
  const auto finds_five_men = damage("KQQQvK");
  EXPECT_THAT([&] { build_tables(unneeded, options); }, finds_five_men);
  EXPECT_NO_THROW(build_tables(named, options));

  BuildOptions replacing = options;
  replacing.replace_bad = true;
  replacing.memory = 1;
  EXPECT_THAT([&] { build_tables(named, replacing); }, fails_with<Error>("KQQQvK cannot be built in"));

  const auto finds_four_men = damage("KQQvK");
  EXPECT_THAT([&] { build_tables(named, options); }, finds_four_men);
}

TEST(Folder, ATableOfAnotherPieceIsRefused) {
  const TempDir dir;
  ASSERT_EQ(run_ducktb({"build", "KXvK", "--piece", "X=WF", "--dir", dir.string()}).status, 0);
  const ProgramResult refused = run_ducktb({"build", "KXvKN", "--piece", "X=RN", "--dir", dir.string()});
  EXPECT_EQ(refused.status, 1);
  EXPECT_TRUE(mentions(refused.err, "another X")) << refused.err;
}

TEST(Folder, AFailedWriteNamesItsCauseAndLosesNothing) {
  const Rebuild rebuild("KPvK");
  for (const char* bytes : {"1000", "100000"}) {  // too few for the saved work, then for the table
    Arguments command = rebuild.command();
    command.insert(command.begin(), {"prlimit", std::string("--fsize=") + bytes});
    const ProgramResult failed = run_program(command);
    EXPECT_EQ(failed.status, 1);
    EXPECT_TRUE(mentions(last_line(failed.err), "File too large")) << failed.err;
    EXPECT_FALSE(std::filesystem::exists(rebuild.table()));
  }
  run_program(rebuild.command());
  EXPECT_TRUE(rebuild.is_right());
}

TEST(Folder, ASmallDiskIsRefusedBeforeTheStart) {
  const TempDir dir;
  const std::string script = R"(mount -t tmpfs -o size=1m none "$1" || exit 99; exec "$0" build KQvKR --dir "$1")";
  const ProgramResult run = run_program({"unshare", "-rm", "sh", "-c", script, ducktb_program, dir.string()});
  if (run.status == 99 || run.err.starts_with("unshare:")) GTEST_SKIP() << "cannot mount a small disk: " << run.err;
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.err, last_line(run.err));
  EXPECT_TRUE(mentions(run.err, "1.0 MiB free")) << run.err;
}

TEST(Folder, AReadOnlyFolderFailsOnlyIfThereIsWork) {
  const Rebuild rebuild("KQvK");
  const auto run_as_user = [&](const char* name) {
    Arguments command{ducktb_program, "build", name, "--dir", rebuild.options().dir};
    if (::geteuid() == 0)
      command.insert(command.begin(), {"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"});
    return run_program(command);
  };
  using std::filesystem::perms;
  std::filesystem::permissions(rebuild.table().parent_path(), perms::owner_read | perms::owner_exec);
  EXPECT_EQ(run_as_user("KvK").status, 0);
  const ProgramResult refused = run_as_user("KQvK");
  std::filesystem::permissions(rebuild.table().parent_path(), perms::owner_all);
  EXPECT_EQ(refused.status, 1);
  EXPECT_EQ(refused.err, last_line(refused.err));
  EXPECT_TRUE(mentions(refused.err, "Permission denied")) << refused.err;
}

TEST(Folder, WrongUseGetsOneLineAndMakesNothing) {
  const TempDir dir;
  for (Arguments arguments : std::vector<Arguments>{
           {}, {"KQvK", "KQ"}, {"--men", "8"}, {"KvK", "--time-limit", "soon"}, {"KvK", "--kernel", "fast"}}) {
    arguments.insert(arguments.begin(), {"build", "--dir", dir / "new"});
    const ProgramResult run = run_ducktb(arguments);
    EXPECT_EQ(run.status, 2) << run.err;
    EXPECT_EQ(run.err, last_line(run.err));
  }
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
}

}  // namespace
}  // namespace ducktb::testing
