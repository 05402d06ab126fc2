#include "kernels/state/track.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "../support/instruction_sets.h"
#include "kernels/pass/row_kernel.h"

namespace ducktb {
namespace {

Entry any_entry(std::mt19937& random, int longest) {
  const auto any_score = [&] {
    return Score::of(static_cast<int>(random() % 3) - 1, static_cast<int>(random() % longest));
  };
  const Score first = any_score();
  const Score second = random() % 2 == 0 ? first : any_score();
  return Entry::of(std::min(first, second), std::max(first, second), static_cast<Square>(random() % 64));
}

std::map<int, std::tuple<Row, Row, Bytes>> flips_by_row(const Changes& changes, Role role) {
  std::map<int, std::tuple<Row, Row, Bytes>> rows;
  auto squares = changes.squares.begin();
  for (int i = 0; i < changes.count; ++i) {
    const int given = count(lanes_given_square(role, Rules::duck, changes.any_flips[i], changes.many_flips[i]));
    rows[changes.rows[i]] = {changes.any_flips[i], changes.many_flips[i], Bytes(squares, squares + given)};
    squares += given;
  }
  return rows;
}

TEST(Tracks, CarryEveryEntryThroughRecordsAndChunks) {
  constexpr int entries = most_tile_rows * 64;
  std::mt19937 random(2);
  Values expected;
  expected.reset(entries);
  std::array builders{TrackBuilder(Role::attacker), TrackBuilder(Role::defender)};
  // Some rows are so full that records take them whole.
  for (int at = 0; at < entries; at += 1 + static_cast<int>(random() % (at / 640 % 2 == 0 ? 100 : 2))) {
    const Entry entry = any_entry(random, at % 2 == 0 ? 4 : 5000);
    expected.set(at, entry);
    for (TrackBuilder& builder : builders) builder.add(at / 64, at % 64, entry);
  }

  std::array<Values, 2> painted;  // from the builders' tracks, and from those recorded again
  for (Values& values : painted) values.reset(entries);
  Workspace workspace;
  for (const Role role : {Role::attacker, Role::defender}) {
    const Bytes track = builders[static_cast<int>(role)].finish();
    Bytes again;
    std::size_t whole_rows = 0;
    for (TrackReader reader(track); reader.next_ply() != no_ply;) {
      const Record record = reader.next();
      decode(record, workspace.changes);
      const auto flips = flips_by_row(workspace.changes, role);
      Bytes one;
      record_changes(workspace, record.ply, role, Rules::duck, one);
      whole_rows += TrackReader(one).next().whole_row_count();
      decode(TrackReader(one).next(), workspace.changes);
      ASSERT_TRUE(flips_by_row(workspace.changes, role) == flips) << record.ply;
      again.insert(again.end(), one.begin(), one.end());
    }
    EXPECT_GT(whole_rows, 100);
    paint(track, role, Rules::duck, painted[0], 0);
    paint(again, role, Rules::duck, painted[1], 0);
  }
  for (const Values& values : painted) {
    const Chunk chunk({entries, 2, true}, values);
    for (int at = 0; at < entries; ++at) ASSERT_EQ(chunk[at], expected.get(at)) << at;
  }
}

void expect_same_flips(ByteSpan track, ByteSpan expected, Role role) {
  Changes changes;
  const auto by_ply = [&](ByteSpan records) {
    std::map<int, decltype(flips_by_row(changes, role))> plies;
    for (TrackReader reader(records); reader.next_ply() != no_ply;) {
      const Record record = reader.next();
      decode(record, changes);
      plies[record.ply] = flips_by_row(changes, role);
    }
    return plies;
  };
  EXPECT_FALSE(expected.empty());
  EXPECT_TRUE(by_ply(track) == by_ply(expected));
}

TEST(Tracks, AreTheSameFromRowsAsFromSingleEntries) {
  testing::on_each_instruction_set([](std::int64_t) {
    std::mt19937 random(3);
    for (const Role role : {Role::attacker, Role::defender}) {
      TrackBuilder by_rows(role);
      TrackBuilder by_entries(role);
      for (int row = 0; row < most_tile_rows; row += 1 + static_cast<int>(random() % 100)) {
        EntryRun run;
        for (Square lane = 0; lane < 64; ++lane) run.set(lane, any_entry(random, row % 2 == 0 ? 3 : 40));
        run.set(row % 64, Entry::uniform(Score::illegal()));
        run.set((row + 1) % 64, Entry::of(Score::loss(Score::max_plies), Score::win(Score::max_plies), 0));
        const Row lanes = ~bit(static_cast<Square>(random() % 64));
        by_rows.add_row(row, lanes, run);
        for (const Square lane : SquaresOf(lanes)) by_entries.add(row, lane, run[lane]);
      }
      expect_same_flips(by_rows.finish(), by_entries.finish(), role);
    }
  });
}

}  // namespace
}  // namespace ducktb
