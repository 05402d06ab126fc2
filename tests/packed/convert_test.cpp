#include <gmock/gmock.h>

#include "../support/builds.h"
#include "copies.h"
#include "io/posix/file_lock.h"
#include "io/table_writer.h"
#include "probe/tablebase.h"

namespace ducktb::testing {
namespace {

std::vector<std::string> names_below(const std::filesystem::path& dir) {
  std::vector<std::string> names;
  for (const auto& [name, bytes] : files_below(dir)) names.push_back(name);
  return names;
}

// A sound file, with a score where there is no position.
void spoil_one_score(const std::filesystem::path& path, Color to_move) {
  const TableFile table(path);
  TableWriter writer(path, table.info());
  for (Index number = 0; number < table.layout().chunks(); ++number) {
    const Chunk chunk = table.read_chunk(number);
    Values values = chunk.values();
    if (number == table.layout().first_of(to_move, 0, 0) >> table.layout().chunk_bits())
      values.set(0, Entry::uniform(Score::loss(90)));
    writer.append(deflate_chunk(Chunk(chunk.shape(), values), Compression::fast));
  }
  writer.commit();
}

class Convert : public ::testing::Test {
 protected:
  ProgramResult run(Arguments arguments) const {
    arguments.insert(arguments.end(), {"--dir", copies.string(), "--threads", "2"});
    return run_ducktb(arguments);
  }

  TableCopies copies{"KRvK"};
  std::map<std::string, std::string> before = files_below(copies.path());
  TempDir elsewhere;
};

TEST_F(Convert, LeavesTheCommandsTheirAnswers) {
  const std::vector<Arguments> commands = {{"probe", "7k/8/8/3*4/8/8/1R6/K7 b"}, {"probe", "7K/8/8/3*4/8/8/1r6/k7 b"}};
  std::vector<ProgramResult> dense;
  dense.reserve(commands.size());
  for (const Arguments& command : commands) dense.push_back(run(command));
  ASSERT_EQ(run({"convert", "KRvK", "KvK", "--compression", "packed"}).status, 0);
  EXPECT_THAT(names_below(copies.path()), ::testing::ElementsAre("duck/KRvK.dtp", "duck/KvK.dtp"));
  for (std::size_t at = 0; at < commands.size(); ++at) {
    const ProgramResult packed = run(commands[at]);
    EXPECT_EQ(packed.status, 0) << packed.err;
    EXPECT_EQ(packed.out, dense[at].out);
  }
  EXPECT_EQ(run({"verify", "KRvK"}).status, 0);
  EXPECT_THAT(run({"convert", "KRvK", "--compression", "packed"}).out, ::testing::HasSubstr("already packed"));
}

TEST_F(Convert, GivesTheBytesOfABuildWithBestCompression) {
  ASSERT_EQ(run_ducktb({"build", "KRvK", "--compression", "best", "--dir", elsewhere.string()}).status, 0);
  copies.convert(copies.all, Compression::best, 3);
  EXPECT_TRUE(files_below(copies.path()) == files_below(elsewhere.path()));
  copies.convert(copies.all, Compression::fast, 2);
  EXPECT_TRUE(files_below(copies.path()) == before);
}

TEST_F(Convert, ToAnotherFolderKeepsTheOldFilesAndTakesSmallerTablesAlong) {
  ASSERT_EQ(run({"convert", "KRvK", "--compression", "packed", "--to", elsewhere.string()}).status, 0);
  EXPECT_TRUE(files_below(copies.path()) == before);
  EXPECT_THAT(names_below(elsewhere.path()), ::testing::ElementsAre("duck/KRvK.dtp", "duck/KvK.dtp"));
}

TEST_F(Convert, TakesFilesOfAnyName) {
  for (const auto& [name, bytes] : before)
    write_file(elsewhere / (name.find('R') != std::string::npos ? "rook.dtp" : "bare"), bytes);
  const auto convert = [&](const char* rook, const char* bare, const char* compression) {
    return run_ducktb(
        {"convert", elsewhere / rook, elsewhere / bare, "--compression", compression, "--dir", elsewhere / "none"});
  };
  ASSERT_EQ(convert("rook.dtp", "bare", "packed").status, 0);
  EXPECT_THAT(names_below(elsewhere.path()), ::testing::ElementsAre("bare.dtp", "rook.dtp"));
  ASSERT_EQ(convert("rook.dtp", "bare.dtp", "fast").status, 0);
  EXPECT_THAT(names_below(elsewhere.path()), ::testing::ElementsAre("bare.h5", "rook.h5"));
  EXPECT_TRUE(read_file(elsewhere / "rook.h5") == before["duck/KRvK.h5"]);
}

TEST_F(Convert, EndsWhatAKilledRunBegan) {
  copies.convert({copies.material}, Compression::packed);
  const auto packed = files_below(copies.path());
  for (const Compression compression : {Compression::packed, Compression::fast}) {
    write_file(copies / "duck/KRvK.h5", before["duck/KRvK.h5"]);
    for (const char* name : {"KRvK.h5.partial", "KRvK.dtp.partial", "KRvK.h5.lock"})
      write_file(copies / "duck" / name, "");
    copies.convert({copies.material}, compression);
    EXPECT_TRUE(files_below(copies.path()) == (compression == Compression::packed ? packed : before));
  }
}

TEST_F(Convert, ChangesNothingIfItIsStopped) {
  std::atomic<bool> stop;
  copies.options.stop = &stop;
  copies.options.on_progress = [&](const Material& /*material*/, double fraction) { stop = stop || fraction >= 0.5; };
  stop = false;
  EXPECT_THROW(copies.convert({copies.material}, Compression::packed), Stopped);
  EXPECT_THROW(copies.convert({copies.material}, Compression::best), Stopped);
  EXPECT_TRUE(files_below(copies.path()) == before);
}

TEST_F(Convert, RefusesToPackWhatWouldNotComeBack) {
  for (const Color to_move : {white, black}) {
    write_file(copies / "duck/KRvK.h5", before["duck/KRvK.h5"]);
    spoil_one_score(copies / "duck/KRvK.h5", to_move);
    const auto spoilt = files_below(copies.path());
    EXPECT_THAT([&] { copies.convert({copies.material}, Compression::packed); },
                ::testing::ThrowsMessage<BadTable>(::testing::HasSubstr("cannot be packed")));
    EXPECT_TRUE(files_below(copies.path()) == spoilt);
  }
}

TEST_F(Convert, NeverReplacesAnotherTable) {
  write_file(elsewhere / "duck/KRvK.h5", before["duck/KRvK.h5"]);
  spoil_one_score(elsewhere / "duck/KRvK.h5", white);
  const std::string other = read_file(elsewhere / "duck/KRvK.h5");
  copies.options.to = elsewhere.path();
  for (const Compression compression : {Compression::best, Compression::packed})
    EXPECT_THROW(copies.convert({copies.material}, compression), BadTable);
  EXPECT_TRUE(read_file(elsewhere / "duck/KRvK.h5") == other);
}

TEST_F(Convert, SaysWhatStandsInItsWay) {
  const auto expect_refusal = [&](const Arguments& arguments, int status, const char* cause) {
    const ProgramResult result = run(arguments);
    EXPECT_EQ(result.status, status);
    EXPECT_THAT(result.err, ::testing::HasSubstr(cause));
  };
  expect_refusal({"convert", "KRvK"}, 2, "--compression");
  expect_refusal({"convert", "KRvK", "--compression", "packed", "--metric", "wdl"}, 2, "results files");
  expect_refusal({"convert", "KRvK", "--compression", "packed", "--memory", "20M"}, 2, "--memory 64M");
  expect_refusal({"convert", "KRvK", "KQvK", "--compression", "packed"}, 1, "build KQvK");
  {
    const auto lock = FileLock::try_take(copies / "duck/KRvK.h5");
    expect_refusal({"convert", "KRvK", "--compression", "packed"}, 1, "another process");
  }
  EXPECT_TRUE(files_below(copies.path()) == before);
  std::filesystem::remove(copies / "duck/KvK.h5");
  expect_refusal({"convert", "KRvK", "--compression", "packed"}, 1, "build KvK");
  EXPECT_THAT(names_below(copies.path()), ::testing::ElementsAre("duck/KRvK.h5"));
}

}  // namespace
}  // namespace ducktb::testing
