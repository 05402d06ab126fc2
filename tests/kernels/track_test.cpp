#include "kernels/track.h"

#include <gtest/gtest.h>

#include <random>

#include "kernels/row_kernel.h"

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

TEST(Tracks, CarryEveryEntryThroughRecordsAndChunks) {
  constexpr int entries = most_tile_rows * 64;
  std::mt19937 random(2);
  Values expected;
  expected.reset(entries);
  std::array builders{TrackBuilder(Role::attacker), TrackBuilder(Role::defender)};
  for (int at = 0; at < entries; at += 1 + static_cast<int>(random() % 100)) {
    const Entry entry = any_entry(random, at % 2 == 0 ? 4 : 5000);
    expected.set(at, entry);
    for (TrackBuilder& builder : builders) builder.add(at / 64, at % 64, entry);
  }

  Values painted;
  painted.reset(entries);
  Workspace workspace;
  for (const Role role : {Role::attacker, Role::defender}) {
    const Bytes track = builders[static_cast<int>(role)].finish();
    Bytes again;
    for (TrackReader reader(track); reader.next_ply() != no_ply;) {
      const Record record = reader.next();
      decode(record, workspace.changes);
      record_changes(workspace, record.ply, again);
    }
    EXPECT_TRUE(again == track);
    paint(track, role, Rules::duck, painted, 0);
  }
  const Chunk chunk({entries, 2, true}, painted);
  for (int at = 0; at < entries; ++at) ASSERT_EQ(chunk[at], expected.get(at)) << at;
}

}  // namespace
}  // namespace ducktb
