#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "../support/builds.h"
#include "../support/rows.h"
#include "builder/watch/forecast.h"

namespace ducktb::testing {
namespace {

using ::testing::HasSubstr;

nlohmann::json status_rows(Arguments words) {
  words.insert(words.begin(), {"status", "--format", "json"});
  const ProgramResult status = run_ducktb(words);
  EXPECT_EQ(status.status, 0) << status.err;
  return nlohmann::json::parse(status.out)["tables"];
}

TEST(Forecast, TakesItsPaceFromThisRunAlone) {
  const TempDir dir;
  BuildOptions options;
  options.dir = dir.path();
  options = settled(options);
  const Material rook("KR", "K");
  const Material queen("KQ", "K");
  Forecast forecast(make_plan(std::vector{rook, queen}, options), options);
  forecast.finish({"K", "K"});  // by another process
  forecast.start(rook, 0.5, 100);
  EXPECT_FALSE(forecast.of_set(105).seconds_left);
  forecast.advance(rook, 0.75);
  EXPECT_NEAR(forecast.of_table(rook, 110).seconds_left.value_or(0), 10, 0.01);
  EXPECT_NEAR(forecast.of_set(110).seconds_left.value_or(0), 50, 0.01);
  forecast.fail(queen);
  EXPECT_EQ(forecast.tables_left(), 1U);
  EXPECT_NEAR(forecast.of_set(110).seconds_left.value_or(0), 10, 0.01);
}

TEST(Progress, JsonLinesRiseToAHundredPercent) {
  const TempDir dir;
  const ProgramResult build = run_ducktb({"build", "--men", "3", "--dir", dir.path(), "--progress", "json"});
  const Fields lines = lines_of(build.err);
  ASSERT_GE(lines.size(), 12U);
  double percent = 0;
  for (const std::string& line : lines) {
    const double next = nlohmann::json::parse(line)["set"]["percent"];
    EXPECT_GE(next, percent);
    percent = next;
  }
  EXPECT_EQ(percent, 100);
}

TEST(Status, ListsTheSmallerTablesAndChangesNothing) {
  const TempDir dir;
  EXPECT_EQ(status_rows({"KQvKR", "--dir", dir / "none"}).size(), 4U);
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
  ASSERT_EQ(run_ducktb({"build", "KvK", "--dir", dir.path()}).status, 0);
  write_file(dir / "duck/KRvK.h5", "not a table");
  write_file(dir / "duck/KQvK.h5.lock", "");
  write_file(dir / "duck/KQvK.h5.progress", "0.5 junk");
  EXPECT_EQ(run_ducktb({"status", "--dir", dir.path(), "--format", "tsv"}).out,
            "material\tstate\tpercent\thost\tprocess\tseconds_left\n"
            "KvK\tfinished\t100\t\t\t\nKQvK\tmissing\t0\t\t\t\nKRvK\tbad\t0\t\t\t\n");
}

TEST(Status, TellsRunningFromSavedAfterAKillAlsoInAnotherScratchFolder) {
  const Rebuild rebuild("KQvKR");
  const TempDir scratch;
  const Arguments table = rebuild.arguments();
  BuildOptions options = rebuild.options();
  options.scratch = scratch.path();
  const Arguments command = rebuild.command({"--scratch", scratch.path(), "--checkpoint-every", "0", "--threads", "1"});
  Process build(command);
  ASSERT_TRUE(await_file(build, work_folder(rebuild.material(), options) / "checkpoint"));
  build.signal(SIGSTOP);
  const nlohmann::json running = status_rows(table).back();
  EXPECT_EQ(running["state"], "running");
  EXPECT_EQ(running["process"], build.id());

  build.signal(SIGKILL);
  build.wait();
  const nlohmann::json saved = status_rows(table).back();
  EXPECT_EQ(saved["state"], "saved");
  EXPECT_GT(saved["percent"], 0);
  EXPECT_LT(saved["percent"], 100);

  run_program(rebuild.command({"--scratch", scratch.path()}));
  EXPECT_EQ(status_rows(table).back()["state"], "finished");
  EXPECT_TRUE(rebuild.is_right());
}

TEST(Status, OfADtzTableAsksForNoSmallerTableWhoseResultsAreThere) {
  const TempDir dir;
  ASSERT_EQ(run_ducktb({"build", "KQvK", "--metric", "wdl", "--dir", dir.path()}).status, 0);
  EXPECT_EQ(run_ducktb({"status", "KQvKR", "--metric", "dtz", "--dir", dir.path()}).out,
            "KRvK      missing\nKQvKR     missing\n2 missing\n");
}

TEST(Hangup, SavesTheWorkButNotUnderNohup) {
  const Rebuild rebuild("KQvKR");
  for (const bool nohup : {false, true}) {
    Arguments command = rebuild.command({"--threads", "1"});
    command.insert(command.begin(), {"env", nohup ? "--ignore-signal=HUP" : "--default-signal=HUP"});
    Process build(command);
    ASSERT_TRUE(build.await_err("KQvKR: started"));
    build.signal(SIGHUP);
    const ProgramResult result = build.wait();
    EXPECT_EQ(result.status, nohup ? 0 : 75);
    EXPECT_THAT(result.err, HasSubstr(nohup ? "resumes from" : "the work is saved"));
  }
  EXPECT_TRUE(rebuild.is_right());
}

TEST(Manifest, HasTheRowsOfThePublishedChecksums) {
  const std::filesystem::path tables = shared_tables({"KPvK"});
  const ProgramResult manifest = run_ducktb({"manifest", "K?vK", "KvK", "KvKQ", "--dir", tables});
  const Fields rows = lines_of(manifest.out);
  const Fields published = lines_of(read_file(DUCKTB_SOURCE_DIR "/docs/checksums.tsv"));
  EXPECT_EQ(rows, Fields(published.begin(), published.begin() + 7));
  EXPECT_EQ(run_ducktb({"manifest", tables / "duck/KvK.h5"}).out, rows.at(0) + '\n' + rows.at(1) + '\n');
}

TEST(Manifest, OfAMissingTableIsNothingButACommandThatWorks) {
  const TempDir dir;
  const Arguments words{"manifest", "KXvK", "--piece", "X=WF", "--rules", "orthodox", "--dir", dir / "it's here"};
  const ProgramResult missing = run_ducktb(words);
  EXPECT_EQ(missing.status, 1);
  EXPECT_EQ(missing.out, "");
  const std::string cure = missing.err.substr(missing.err.find("with: ") + 6);
  ASSERT_EQ(run_program({"sh", "-c", "PATH=; " + cure}).status, 0) << cure;
  EXPECT_THAT(run_ducktb(words).out, HasSubstr("\nKXvK\t"));
}

}  // namespace
}  // namespace ducktb::testing
