#include "probe/tablebase.h"

#include <sys/resource.h>

#include <thread>

#include "../support/made_up_table.h"
#include "../support/random_positions.h"
#include "../support/tables.h"
#include "../support/temp_dir.h"
#include "builder/plan/cure.h"
#include "chess/fen.h"

namespace ducktb::testing {
namespace {

TEST(Tablebase, GivesTheFactsOfAMissingTable) {
  const Tablebase tables({"my tables"}, variant_of(Rules::orthodox, {"X=WN"}), Metric::dtz);
  try {
    tables.table({"K", "KX"});
    FAIL();
  } catch (const MissingMaterial& missing) {
    EXPECT_THAT(with_cure(missing),
                ::testing::EndsWith(" build KXvK --rules orthodox --metric dtz --piece X=WN --dir 'my tables'"));
  }
}

TEST(Tablebase, FindsATableThatAppearsLater) {
  const TempDir dir;
  const Tablebase tables({dir.path()}, {}, Metric::dtm);
  EXPECT_FALSE(tables.has({"K", "KR"}));
  EXPECT_THROW(tables.table({"K", "KR"}), MissingTable);
  write_made_up_table(dir.path(), made_up_info("KRvK"));
  EXPECT_TRUE(tables.has({"K", "KR"}));
  EXPECT_EQ(&tables.table({"K", "KR"}), &tables.table({"KR", "K"}));
}

TEST(Tablebase, ListsTheTablesOfAllFoldersAndPrefersTheFirst) {
  const TempDir first;
  const TempDir second;
  const auto preferred = write_made_up_table(first.path(), made_up_info("KRvK"));
  for (const char* name : {"KRvK", "KvK", "KBvK"}) write_made_up_table(second.path(), made_up_info(name));
  for (const char* stray : {"KQvK.dtz.h5", "KNvK.h5.partial", "notes.h5", "KvKQ.h5"})
    write_file(first / "duck" / stray, "");

  const Tablebase tables({first.path(), "no such folder", second.path()}, {}, Metric::dtm);
  EXPECT_THAT(tables.materials(), ::testing::ElementsAre(Material("K", "K"), Material("KB", "K"), Material("KR", "K")));
  EXPECT_EQ(tables.table({"KR", "K"}).path(), preferred);
}

TEST(Tablebase, RefusesARenamedTable) {
  const TempDir dir;
  std::filesystem::rename(write_made_up_table(dir.path(), made_up_info("KRvK")), dir / "duck/KQvK.h5");
  const Tablebase tables({dir.path()}, {}, Metric::dtm);
  EXPECT_THAT([&] { tables.table({"KQ", "K"}); }, fails_with<BadTable>("KQvK.h5", "holds KRvK"));
}

TEST(Tablebase, ReportsATableBuiltFromAnotherSourceWhicheverIsOpenedFirst) {
  const TempDir dir;
  TableInfo rook = made_up_info("KRvK");
  rook.sources["KvK"] = TableFile(write_made_up_table(dir.path(), made_up_info("KvK"))).info().checksum;
  write_made_up_table(dir.path(), rook);
  const auto opening = [&](const Material& first, const Material& second) {
    return [=, &dir] {
      const Tablebase tables({dir.path()}, {}, Metric::dtm);
      tables.table(first);
      tables.table(second);
    };
  };
  EXPECT_NO_THROW(opening({"KR", "K"}, {"K", "K"})());
  write_made_up_table(dir.path(), made_up_info("KvK"), 1);
  EXPECT_THAT(opening({"KR", "K"}, {"K", "K"}), fails_with<BadTable>("KRvK.h5 was built from", "KvK.h5"));
  EXPECT_THAT(opening({"K", "K"}, {"KR", "K"}), fails_with<BadTable>("KRvK.h5 was built from", "KvK.h5"));
}

TEST(Tablebase, FindsTablesInAFolderOfFilesAndInAFileOfAnyName) {
  const TempDir dir;
  for (const char* name : {"KvK", "KRvK", "KBvK"}) write_made_up_table(dir.path(), made_up_info(name));
  std::filesystem::rename(dir / "duck", dir / "loose");
  std::filesystem::rename(dir / "loose/KBvK.h5", dir / "download (1)");

  const Tablebase tables({dir / "download (1)", dir / "loose"}, {}, Metric::dtm);
  EXPECT_THAT(tables.materials(), ::testing::ElementsAre(Material("K", "K"), Material("KB", "K"), Material("KR", "K")));
  EXPECT_EQ(tables.table({"K", "KB"}).path(), dir / "download (1)");
  EXPECT_EQ(tables.table({"KR", "K"}).path(), dir / "loose/KRvK.h5");
  EXPECT_EQ(table_path(dir / "loose", Rules::duck, Metric::dtm, {"KQ", "K"}), dir / "loose/KQvK.h5");

  const Tablebase other_rules({dir / "download (1)", dir / "loose"}, variant_of(Rules::orthodox), Metric::dtm);
  EXPECT_THAT(other_rules.materials(), ::testing::IsEmpty());
  EXPECT_THROW(other_rules.table({"KR", "K"}), MissingTable);
  EXPECT_EQ(table_path(dir / "loose", Rules::orthodox, Metric::dtm, {"KR", "K"}), dir / "loose/orthodox/KRvK.h5");
}

TEST(Tablebase, KeepsToAStandInUntilTheMissingTableIsOpened) {
  const TempDir dir;
  const Material kings("K", "K");
  const auto add = [&](Metric metric) {
    std::filesystem::copy(*find_table(shared_tables({"KvK"}, {}, metric), Rules::duck, metric, kings), dir.path());
  };
  const Tablebase tables({dir.path()}, {}, Metric::dtz);
  EXPECT_EQ(tables.after_conversion(kings).metric(), Metric::dtz);
  add(Metric::wdl);
  EXPECT_EQ(tables.after_conversion(kings).table(kings).kind(), TableKind::results);
  add(Metric::dtz);
  EXPECT_EQ(tables.after_conversion(kings).metric(), Metric::wdl);
  tables.table(kings);
  EXPECT_EQ(tables.after_conversion(kings).metric(), Metric::dtz);
}

Position rook_ending() { return parse_fen({}, "7k/8/8/8/8/8/1R6/K7 w"); }

// KRvK with one value, and a KvK whose checksum it records.
void write_rook_ending(const std::filesystem::path& dir, int plies) {
  TableInfo rook = made_up_info("KRvK");
  rook.sources["KvK"] = TableFile(write_made_up_table(dir, made_up_info("KvK"), plies)).info().checksum;
  write_uniform_table(dir, rook, Entry::uniform(Score::win(plies)));
}

TEST(Tablebase, FollowsTablesThatAreReplacedOverwrittenOrRemoved) {
  const TempDir dir;
  const TempDir other;
  const Tablebase tables({dir.path()}, {}, Metric::dtm);
  const auto plies_now = [&] {
    tables.look_again();
    const Entry entry = tables.stored_entry(rook_ending());
    tables.table({"K", "K"});
    return entry.score.plies();
  };
  write_rook_ending(dir.path(), 21);
  EXPECT_EQ(plies_now(), 21);
  write_rook_ending(dir.path(), 111);
  EXPECT_EQ(plies_now(), 111);
  write_rook_ending(other.path(), 5);
  for (const char* file : {"duck/KvK.h5", "duck/KRvK.h5"}) write_file(dir / file, read_file(other / file));
  EXPECT_EQ(plies_now(), 5);
  std::filesystem::remove(dir / "duck/KRvK.h5");
  EXPECT_THROW(plies_now(), MissingTable);
  EXPECT_FALSE(tables.has({"KR", "K"}));
}

TEST(Tablebase, NeverTakesAnotherFileForOneThatItClosed) {
  const TempDir dir;
  write_rook_ending(dir.path(), 21);
  const Tablebase tables({dir.path()}, {}, Metric::dtm, 0);
  tables.stored_entry(rook_ending());
  tables.close_files();
  EXPECT_EQ(tables.stored_entry(rook_ending()).score, Score::win(21));
  tables.close_files();
  write_rook_ending(dir.path(), 111);
  EXPECT_THAT([&] { tables.stored_entry(rook_ending()); }, fails_with<Error>("KRvK.h5 was replaced"));
}

TEST(Tablebase, KeepsFewFilesOpenUnderALowLimitOrInLittleMemory) {
  const TempDir dir;
  std::vector<Material> materials;
  for (const char kind : std::string_view("QRBNAMGWLC")) {
    materials.emplace_back(std::string{'K', kind}, "K");
    write_made_up_table(dir.path(), made_up_info(materials.back().name()));
  }
  const auto descriptors = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); };
  const auto left_open = [&](const Tablebase& tables) {
    const auto before = descriptors();
    for (const Index chunk : {0, 1})
      for (const Material& material : materials) {
        const TableFile& table = tables.table(material);
        EXPECT_EQ(tables.chunk(table, chunk)->checksum(),
                  made_up_chunk(chunk_shape(table.info(), table.layout()), chunk).checksum());
      }
    return descriptors() - before;
  };
  EXPECT_EQ(left_open({{dir.path()}, {}, Metric::dtm}), 10);
  EXPECT_EQ(left_open({{dir.path()}, {}, Metric::dtm, 16 << 20}), 8);

  rlimit usual{};
  ::getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit low{16, usual.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &low);
  const Tablebase limited({dir.path()}, {}, Metric::dtm);
  ::setrlimit(RLIMIT_NOFILE, &usual);
  EXPECT_EQ(left_open(limited), 5);
}

TEST(Tablebase, AdoptsPiecesFromTablesButKeepsTheUsersOwn) {
  const TempDir dir;
  write_made_up_table(dir.path(), made_up_info("KXvK", variant_of(Rules::duck, {"X=WN"})));
  write_made_up_table(dir.path(), made_up_info("KZvK", variant_of(Rules::duck, {"Z=FN"})));
  write_file(dir / "duck/KUvK.h5", "damaged");
  Variant variant = variant_of(Rules::duck, {"Z=D"});
  adopt_pieces(variant, dir.path(), Metric::dtm);
  ASSERT_TRUE(variant.pieces.has('X'));
  EXPECT_EQ(variant.pieces['X'].betza(), "WN");
  EXPECT_EQ(variant.pieces['Z'].betza(), "D");
  EXPECT_FALSE(variant.pieces.has('U'));
}

TEST(ChunkCache, KeepsAChunkThatIsInUseWhileOthersPassThrough) {
  const TempDir dir;
  write_made_up_table(dir.path(), made_up_info("KPvK"));
  constexpr std::size_t bound = 120'000;
  const Tablebase tables({dir.path()}, {}, Metric::dtm, bound);
  const TableFile& table = tables.table({"KP", "K"});
  const auto busy = tables.chunk(table, 0);
  const auto idle = tables.chunk(table, 1);
  for (Index chunk = 2; chunk < table.layout().chunks(); ++chunk) {
    ASSERT_EQ(tables.chunk(table, 0), busy);
    tables.chunk(table, chunk);
    ASSERT_LE(tables.cache().bytes(), bound);
  }
  EXPECT_GT(tables.cache().bytes(), bound / 4);
  EXPECT_NE(tables.chunk(table, 1), idle);
  EXPECT_EQ(tables.chunk(table, 1)->checksum(), idle->checksum());
}

// Their slots' pages are given back one by one, which must spare those that are in use.
TEST(ChunkCache, KeepsTheNeighboursOfWhatItEvictsAmongAsManyChunksAsSevenMenHave) {
  constexpr Index last = 30'000'000;
  ChunkCache cache(4000);
  const CachedChunks chunks(cache, last + 1, [](Index /*number*/) { return Chunk({64, 1, false}); });
  const auto busy = chunks.chunk(last);
  for (Index step = 1; step < 2000; ++step) {
    ASSERT_EQ(chunks.chunk(last), busy);
    chunks.chunk(last - step * step);
  }
  Entry entry;
  EXPECT_FALSE(chunks.read(last - 1, 0, entry));
}

TEST(ChunkCache, WorksWithNoRoomAtAll) {
  const TempDir dir;
  write_made_up_table(dir.path(), made_up_info("KvK"));
  const Tablebase tables({dir.path()}, {}, Metric::dtm, 0);
  const TableFile& table = tables.table({"K", "K"});
  EXPECT_EQ(tables.chunk(table, 1)->checksum(), table.read_chunk(1).checksum());
  EXPECT_EQ(tables.cache().bytes(), 0);
}

// Four threads open the tables and look up each entry that is no draw, in a cache that holds a few chunks.
TEST(ChunkCacheThreads, AgreeWithTheFilesWhileChunksAreEvicted) {
  const TempDir dir;
  std::vector<std::pair<Position, Entry>> known;
  for (const char* name : {"KvK", "KPvK", "KYvK"}) {
    const TableFile table(write_made_up_table(dir.path(), made_up_info(name)));
    const Layout& layout = table.layout();
    for (Index chunk = 0; chunk < layout.chunks(); ++chunk) {
      const Chunk entries = table.read_chunk(chunk);
      for (Index offset = 0; offset < layout.chunk_entries(); ++offset) {
        const auto position = layout.position_at(chunk * layout.chunk_entries() + offset);
        if (position && entries[offset].has_exception()) known.emplace_back(*position, entries[offset]);
      }
    }
  }
  ASSERT_GT(known.size(), 2000);

  constexpr std::size_t bound = 80'000;
  const Tablebase tables({dir.path()}, {}, Metric::dtm, bound);
  const auto look_up_all = [&](std::size_t first) {
    for (std::size_t step = 0; step < 10 * known.size(); ++step) {
      const auto& [position, entry] = known[(first + step) % known.size()];
      ASSERT_EQ(tables.stored_entry(position), entry);
      if (step % 100 != 0) continue;
      ASSERT_NE(tables.chunk(tables.table(Material::of(position)), 0), nullptr);
      ASSERT_LE(tables.cache().bytes(), bound);
    }
  };
  std::vector<std::jthread> threads;
  for (const std::size_t first : {0, 0, 40, 1500}) threads.emplace_back(look_up_all, first);
}

}  // namespace
}  // namespace ducktb::testing
