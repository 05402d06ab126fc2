#include "io/results/results_file.h"

#include <cstdlib>

#include "../support/made_up_table.h"
#include "../support/random_positions.h"
#include "../support/results_tables.h"
#include "../support/tables.h"
#include "../support/temp_dir.h"
#include "chess/fen.h"
#include "ducktb.hpp"
#include "io/results/results_writer.h"
#include "probe/tablebase.h"

namespace ducktb::testing {
namespace {

std::filesystem::path dtz_file(std::string_view name, const Variant& variant = {}) {
  return table_path(shared_tables({name}, variant, Metric::dtz), variant.rules, Metric::dtz,
                    Material::parse(variant, name));
}

// Every entry by the chunk, and one in 17 alone too.
void expect_results_of(const TableFile& dtz, const ResultsFile& file) {
  const Layout& layout = dtz.layout();
  std::vector<std::uint64_t> checksums;
  for (Index number = 0; number < layout.chunks(); ++number) {
    const Chunk solved = dtz.read_chunk(number);
    const Chunk results = file.read_chunk(number);
    checksums.push_back(results.checksum());
    for (Index offset = 0; offset < layout.chunk_entries(); ++offset) {
      const Index index = number * layout.chunk_entries() + offset;
      const Entry expected = as_result(solved[offset]);
      if (results[offset] != expected) FAIL() << "index " << index;
      if (index % 17 == 0 && layout.position_at(index) && file.entry(index) != expected) FAIL() << "alone, " << index;
    }
  }
  EXPECT_EQ(table_checksum(checksums), file.info().checksum);
}

TEST(Results, EqualTheDtzTablesUnderBothRulesAndWithFairyPieces) {
  const TempDir dir;
  for (const Rules rules : {Rules::duck, Rules::orthodox}) {
    for (const char* name : {"KvK", "KRvK", "KPvK", "KXvK", "KLvK"}) {
      SCOPED_TRACE(std::string(name) + ' ' + std::string(name_of(rules)));
      const Variant variant = variant_of(rules, {"X=FAmW"});
      const TableFile dtz(dtz_file(name, variant));
      const std::filesystem::path built =
          table_path(shared_tables({name}, variant, Metric::wdl), rules, Metric::wdl, dtz.info().material);
      const ResultsFile file(built);
      write_results(dtz, dir / "converted", file.info().sources);
      EXPECT_TRUE(read_file(dir / "converted") == read_file(built));
      expect_results_of(dtz, file);
      EXPECT_EQ(file.info().statistics, dtz.info().statistics);
    }
  }
}

#ifndef DUCKTB_SANITIZED
// scripts/check-results sets DUCKTB_LONG_TESTS. Those tables have every built-in fairy piece between them.
TEST(Results, EqualTheDtzTablesOfFourMen) {
  std::vector<std::string> names = {"KLvKX"};
  if (std::getenv("DUCKTB_LONG_TESTS") != nullptr) {  // NOLINT(concurrency-mt-unsafe): nothing sets it
    names.insert(names.end(), {"KAvKG", "KWvKM", "KEEvK", "KYvKE", "KHvKC"});
    for (const Material& material : standard_materials(4)) names.push_back(material.name());
  }
  for (const Rules rules : {Rules::duck, Rules::orthodox}) {
    const Variant variant = variant_of(rules, {"X=FAmW"});
    if (rules == Rules::orthodox && names.size() > 1) names.emplace_back("KXvKK");
    for (const std::string& given : names) {
      const Material material = Material::parse(variant, given).canonical();
      const std::string name = material.name();
      SCOPED_TRACE(name + ' ' + std::string(name_of(rules)));
      // First, or it would be built from the smaller results that it is to check.
      const TableFile dtz(dtz_file(name, variant));
      const ResultsFile built(table_path(shared_tables({name}, variant, Metric::wdl), rules, Metric::wdl, material));
      expect_results_of(dtz, built);
    }
  }
}
#endif

TEST(Results, OfVersion1StillOpen) {
  for (const char* name : {"KvK", "KRvK", "KPvK"})
    expect_results_of(TableFile(dtz_file(name)),
                      ResultsFile(std::string(DUCKTB_SOURCE_DIR "/tests/data/results-1/duck/") + name + ".wdl"));
}

TEST(Results, ReachTheLibraryWithoutPlies) {
  const Tables results({DUCKTB_SOURCE_DIR "/tests/data/results-1"}, {DUCKTB_DUCK, DUCKTB_WDL, 0});
  const Tablebase dtz({shared_tables({"KRvK"}, {}, Metric::dtz)}, {}, Metric::dtz);
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const Position position = random_position({}, trial % 2 == 0 ? Material("KR", "K") : Material("K", "KR"), random);
    const Entry expected = dtz.stored_entry(position).reset();
    const ducktb_entry entry = results.entry(results.parse_fen(to_fen(position))).value_or(ducktb_entry{});
    ASSERT_EQ(Score::of(entry.score.result, entry.score.plies), expected.score) << to_fen(position);
    ASSERT_EQ(Score::of(entry.second.result, entry.second.plies), expected.second) << to_fen(position);
    ASSERT_EQ(entry.square, expected.square) << to_fen(position);
  }
}

TEST(Results, NameANewerVersion) {
  const TempDir dir;
  std::string bytes = read_file(DUCKTB_SOURCE_DIR "/tests/data/results-1/duck/KvK.wdl");
  bytes[8] = 2;
  write_file(dir / "KvK.wdl", bytes);
  EXPECT_THAT([&] { const TableFile file(dir / "KvK.wdl"); }, fails_with<BadTable>("version 2", "use a newer ducktb"));
}

// A flipped bit, a run of zeros or of noise, or a cut.
std::string with_damage(std::string bytes, std::mt19937_64& random) {
  const std::size_t at = random() % bytes.size();
  const std::uint64_t kind = random() % 8;
  if (kind == 0) return bytes.substr(0, at);
  if (kind > 2) bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
  for (std::size_t each = at; kind <= 2 && each < std::min(at + 16, bytes.size()); ++each)
    bytes[each] = static_cast<char>(kind == 1 ? 0 : random());
  return bytes;
}

TEST(Results, GiveNoWrongAnswerFrom2000DamagedFiles) {
  const TempDir dir;
  const std::filesystem::path original = DUCKTB_SOURCE_DIR "/tests/data/results-1/duck/KPvK.wdl";
  const std::string bytes = read_file(original);
  const ResultsFile sound(original);
  const Layout& layout = sound.layout();
  std::vector<std::pair<Index, Entry>> known;  // a few in each chunk
  for (Index index = 130; index < layout.size(); index += layout.chunk_entries() / 8)
    if (layout.position_at(index)) known.emplace_back(index, sound.entry(index));

  std::mt19937_64 random(2);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string damaged = with_damage(bytes, random);
    std::filesystem::remove(dir / "KPvK.wdl");
    write_file(dir / "KPvK.wdl", damaged);
    bool refused = false;
    try {
      const TableFile file(dir / "KPvK.wdl");
      for (const auto& [index, entry] : known)
        ASSERT_EQ(static_cast<const ResultsFile&>(file.reader()).entry(index), entry) << trial;
      for (Index chunk = 0; chunk < layout.chunks(); ++chunk) file.check_chunk(chunk);
    } catch (const BadTable& error) {
      EXPECT_THAT(error.what(), ::testing::StartsWith((dir / "KPvK.wdl").string()));
      refused = true;
    }
    ASSERT_EQ(refused, damaged != bytes) << trial;
  }
}

}  // namespace
}  // namespace ducktb::testing
