#include "io/scratch/journal.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <random>
#include <thread>

#include "../support/temp_dir.h"
#include "io/posix/file_lock.h"

namespace ducktb::testing {
namespace {

using Records = std::map<Journal::Key, Bytes>;

// Appends seeded bytes, from none to more than the journal buffers, to the keys from `first_key` on.
void append_some(Journal& journal, Records& records, unsigned seed, std::uint64_t first_key = 0, int appends = 400) {
  std::mt19937 random(seed);
  for (int done = 0; done < appends; ++done) {
    const std::uint64_t number = first_key + random() % 100;
    const Journal::Key key{static_cast<Journal::Volume>(number % 3), number};
    Bytes bytes(random() % (done % 50 == 49 ? 90000 : 30));
    for (std::uint8_t& byte : bytes) byte = random();
    journal.append(key, bytes);
    records[key].insert(records[key].end(), bytes.begin(), bytes.end());
  }
}

bool holds(const Journal& journal, const Records& records) {
  return std::ranges::all_of(records, [&](const auto& record) { return journal.read(record.first) == record.second; });
}

TEST(Journal, ThreadsReadBackWhatTheyAppend) {
  const TempDir dir;
  Journal journal(dir / "work", 0, 0, 4);
  std::vector<std::jthread> threads;
  for (unsigned thread = 0; thread < 4; ++thread)
    threads.emplace_back([&journal, thread] {
      Records records;
      for (unsigned round = 0; round < 3; ++round) {
        append_some(journal, records, thread * 3 + round, std::uint64_t{thread} << 40);
        EXPECT_TRUE(holds(journal, records));
      }
    });
  EXPECT_TRUE(journal.read({1, 1000}).empty());
}

TEST(Journal, WritesNothingWhileItsBufferHasRoom) {
  const TempDir dir;
  Records records;
  {
    Journal journal(dir / "work", 0, 16 << 20);
    append_some(journal, records, 1);
    EXPECT_TRUE(holds(journal, records));
    EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
    journal.sync();
    append_some(journal, records, 2);
    EXPECT_TRUE(holds(journal, records));
    journal.checkpoint("one", {});
  }
  Journal journal(dir / "work", 0);
  journal.resume();
  EXPECT_TRUE(holds(journal, records));
}

TEST(Journal, DropsWhatFollowsTheCheckpoint) {
  const TempDir dir;
  Records saved;
  {
    Journal journal(dir / "work", 0);
    EXPECT_FALSE(journal.summary());
    append_some(journal, saved, 1);
    journal.checkpoint("one", Bytes{7});
    Records lost;
    append_some(journal, lost, 2, 50);
    journal.sync();
  }
  Journal journal(dir / "work", 0);
  EXPECT_EQ(journal.resume(), Bytes{7});
  journal.trim();
  EXPECT_TRUE(journal.read({0, 120}).empty());
  append_some(journal, saved, 3);
  EXPECT_TRUE(holds(journal, saved));
  EXPECT_EQ(journal.summary()->label, "one");
  EXPECT_FALSE(journal.abandon().empty());
  EXPECT_FALSE(journal.summary());
}

TEST(Journal, RanksShareKeysAndOneRankResumesForAll) {
  const TempDir dir;
  Records records;
  Journal first(dir / "work", 0);
  Journal second(dir / "work", 1);
  append_some(first, records, 1);
  first.sync();
  const Bytes old_lengths = first.own_lengths();
  second.learn(old_lengths);
  EXPECT_EQ(second.keys_in_memory(), 0U);
  std::vector<Journal::Key> border;
  for (const auto& [key, bytes] : records)
    if (key.number >= 50) border.push_back(key);
  second.focus(border);
  EXPECT_EQ(second.keys_in_memory(), border.size());
  append_some(second, records, 2, 50);
  second.sync();
  append_some(first, records, 3, 1000);
  first.learn(second.own_lengths());
  first.learn(old_lengths);
  first.checkpoint("one", {});

  Journal alone(dir / "work", 0);
  alone.resume();
  alone.trim();
  EXPECT_TRUE(holds(alone, records));
}

TEST(Journal, AVolumeThatIsDroppedLeavesTheNextCheckpoint) {
  const TempDir dir;
  Records records;
  Journal journal(dir / "work", 0);
  append_some(journal, records, 1);
  EXPECT_FALSE(journal.checkpoint_names(1));
  journal.checkpoint("one", {});
  const std::vector<std::filesystem::path> files = journal.drop(1);
  EXPECT_TRUE(journal.checkpoint_names(1));
  journal.checkpoint("one", {});
  EXPECT_FALSE(journal.checkpoint_names(1));
  ASSERT_EQ(files.size(), 2U);
  for (const std::filesystem::path& file : files) EXPECT_TRUE(std::filesystem::remove(file));
  journal.resume();
  for (const auto& [key, bytes] : records) EXPECT_EQ(journal.read(key), key.volume == 1 ? Bytes() : bytes);
}

TEST(Journal, NoticesEveryFlippedBitAndCutFile) {
  const TempDir dir;
  Records records;
  Journal journal(dir / "work", 0);
  append_some(journal, records, 1, 0, 45);
  journal.checkpoint("one", Bytes{1, 2, 3});
  std::mt19937 random(5);
  for (const auto& file : std::filesystem::directory_iterator(dir / "work")) {
    const std::string whole = read_file(file);
    for (int trial = 0; trial < 8; ++trial) {
      std::string damaged = whole;
      char& byte = damaged[random() % damaged.size()];
      byte = static_cast<char>(byte ^ 1 << random() % 8);
      write_file(file, trial == 0 ? whole.substr(0, whole.size() - 1) : damaged);
      EXPECT_THROW((journal.resume(), holds(journal, records)), DamagedJournal) << file;
    }
    write_file(file, whole);
  }
}

TEST(FileLock, HasOneHolderAndLeavesNothing) {
  const TempDir dir;
  auto lock = FileLock::try_take(dir / "table");
  EXPECT_NE(lock, nullptr);
  EXPECT_EQ(FileLock::try_take(dir / "table"), nullptr);
  EXPECT_TRUE(FileLock::is_held(dir / "table"));
  lock.reset();
  EXPECT_FALSE(FileLock::is_held(dir / "table"));
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
  EXPECT_NE(FileLock::try_take(dir / "table"), nullptr);
}

TEST(LinkLock, OfAnotherMachineLapsesOnlyWhenItIsNoLongerTouched) {
  const TempDir dir;
  std::filesystem::create_symlink("elsewhere pid:[1] 1", dir / "claim");
  EXPECT_TRUE(LinkLock::is_held(dir / "claim"));
  EXPECT_EQ(LinkLock::try_take(dir / "claim"), nullptr);
  const std::array<timespec, 2> long_ago{};
  ASSERT_EQ(::utimensat(AT_FDCWD, (dir / "claim").c_str(), long_ago.data(), AT_SYMLINK_NOFOLLOW), 0);
  auto claim = LinkLock::try_take(dir / "claim");
  EXPECT_NE(claim, nullptr);
  EXPECT_EQ(LinkLock::try_take(dir / "claim"), nullptr);
  claim.reset();
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
}

}  // namespace
}  // namespace ducktb::testing
