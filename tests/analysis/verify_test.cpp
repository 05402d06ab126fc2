#include "analysis/verify.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "../support/results_tables.h"
#include "../support/run_program.h"
#include "../support/tables.h"
#include "analysis/verify/chunk_proof.h"
#include "chess/fen.h"
#include "io/packed/writing/packed_writer.h"
#include "io/table_writer.h"
#include "probe/tablebase.h"

namespace ducktb::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Level = VerifyOptions::Level;

// A private copy of a table and those below it, which can be written anew with faults: well-formed, but wrong.
class Forgery {
 public:
  explicit Forgery(std::string_view name, Rules rules = Rules::duck, Metric metric = Metric::dtm)
      : material(Material::parse(variant_of(rules), name)),
        original_(table_path(shared_tables({name}, variant_of(rules), metric), rules, metric, material)) {
    options.places = {dir()};
    options.variant = variant_of(rules);
    options.metric = metric;
    copy(material);
  }

  std::filesystem::path dir() const { return folder_.path(); }
  const Layout& layout() const { return original_.layout(); }
  std::filesystem::path path(const Material& table) const {
    return table_path(dir(), options.variant.rules, options.metric, table);
  }
  Verification verify() const { return verify_table(material, options); }

  // A seeded index, with its entry, that `fits`.
  template <class Fits>
  std::pair<Index, Entry> pick(Fits fits) {
    for (;;) {
      const Index first = random_() % layout().chunks() << layout().chunk_bits();
      const Chunk chunk = original_.read_chunk(first >> layout().chunk_bits());
      for (int attempt = 0; attempt < 200; ++attempt) {
        const Index offset = random_() % layout().chunk_entries();
        if (fits(layout().position_at(first + offset), chunk[offset])) return {first + offset, chunk[offset]};
      }
    }
  }

  void rewrite(const std::function<void(TableInfo&)>& change_info,
               const std::function<void(Index, Values&)>& change_values) const {
    TableInfo info = original_.info();
    change_info(info);
    std::filesystem::remove(path(material));
    TableWriter writer(path(material), info);
    for (Index chunk = 0; chunk < layout().chunks(); ++chunk) {
      Values values = original_.read_chunk(chunk).values();
      change_values(chunk, values);
      writer.append(deflate_chunk(Chunk(chunk_shape(info, layout()), values), Compression::fast));
    }
    writer.commit();
  }
  void plant(Index index, Entry entry) const {
    rewrite([](TableInfo&) {},
            [&](Index chunk, Values& values) {
              if (chunk == index >> layout().chunk_bits()) values.set(index % layout().chunk_entries(), entry);
            });
  }
  void misstate(const std::function<void(TableInfo&)>& change) const {
    rewrite(change, [](Index, Values&) {});
  }

  // The entries before the planted one in the game may be named too.
  void expect_found(Index index, Entry right, Entry planted) {
    plant(index, planted);
    options.faults_named = 1000;
    const Verification result = verify();
    EXPECT_FALSE(result.passed());
    const auto found = std::ranges::find(result.first_wrong, index, &WrongEntry::index);
    ASSERT_NE(found, result.first_wrong.end()) << "index " << index;
    EXPECT_EQ(found->stored, planted);
    EXPECT_EQ(found->derived, right);
    const std::optional<Position> position = layout().position_at(index);
    EXPECT_EQ(found->fen, position ? to_fen(*position) : "");
  }

  Material material;
  VerifyOptions options;

 private:
  void copy(const Material& table) {  // NOLINT(misc-no-recursion): one level for each man
    std::filesystem::create_directories(path(table).parent_path());
    if (!std::filesystem::copy_file(original_.path().parent_path() / path(table).filename(), path(table),
                                    std::filesystem::copy_options::skip_existing))
      return;
    for (const Material& smaller : table.successors(options.variant)) copy(smaller);
  }

  TempDir folder_;
  TableFile original_;
  std::mt19937_64 random_{7};
};

using Candidate = const std::optional<Position>&;
bool is_won_exception(Candidate position, Entry entry) {
  return position && entry.has_exception() && entry.score.is_win() && entry.second.plies() > 2;
}

TEST(Verify, PassesRightTablesOfEveryKind) {
  for (const Rules rules : {Rules::duck, Rules::orthodox}) {
    for (const Metric metric : {Metric::dtm, Metric::dtc, Metric::dtz}) {
      const Verification result = Forgery("KPvK", rules, metric).verify();
      EXPECT_THAT(result.problems, IsEmpty());
      EXPECT_EQ(result.wrong_entries, 0);
      EXPECT_TRUE(result.complete);
      EXPECT_EQ(result.positions, 2 * 24 * 63 * 62);
    }
  }
}

TEST(Verify, FindsEachPlantedScoreSecondAndSquare) {
  for (const char* name : {"KRvK", "KPvK"}) {
    Forgery forgery(name);
    for (int round = 0; round < 2; ++round) {
      const auto [index, right] = forgery.pick(is_won_exception);
      forgery.expect_found(index, right, {Score::win(right.score.plies() + 2), right.second, right.square});
      forgery.expect_found(index, right, {right.score, Score::win(right.second.plies() - 2), right.square});
      forgery.expect_found(index, right, Entry::of(right.score, right.second, right.square ^ 1));
      forgery.expect_found(index, right, Entry::uniform(right.score));
    }
  }
}

TEST(Verify, FindsWrongResultsAndLegality) {
  Forgery forgery("KRvK", Rules::orthodox);
  const auto [won, win] = forgery.pick([](Candidate, Entry entry) { return entry.score.is_win(); });
  forgery.expect_found(won, win, Entry{});
  forgery.expect_found(won, win, Entry::uniform(Score::illegal()));
  const auto [unreachable, illegal] = forgery.pick([](Candidate, Entry entry) { return entry.score.is_illegal(); });
  forgery.expect_found(unreachable, illegal, Entry{});
}

TEST(Verify, FindsAValueWhereThereIsNoPosition) {
  Forgery forgery("KRvK");
  const auto [index, right] = forgery.pick([](Candidate position, Entry) { return !position; });
  forgery.expect_found(index, right, Entry::uniform(Score::win(3)));
}

TEST(Verify, FindsAFaultInEitherOrderOfLikePiecesWithFourMen) {
  Forgery forgery("KNNvK", Rules::orthodox);
  for (const bool rising : {true, false}) {
    const auto [index, right] = forgery.pick([&](Candidate position, Entry entry) {
      return position && entry.score.is_draw() && (position->slots[2].square < position->slots[3].square) == rising;
    });
    forgery.expect_found(index, right, Entry::uniform(Score::win(1)));
  }
}

TEST(Verify, PassesRightTablesWithFourMen) {
  for (const auto& [rules, name] : {std::pair{Rules::duck, "KRvKN"}, {Rules::orthodox, "KQvKR"}}) {
    for (const Metric metric : {Metric::dtm, Metric::dtc}) {
      const Verification result = Forgery(name, rules, metric).verify();
      EXPECT_TRUE(result.passed()) << name;
      EXPECT_EQ(result.positions, 2 * 462 * 62 * 61);
    }
  }
}

TEST(Verify, FindsWrongStatistics) {
  const Forgery forgery("KRvK");
  forgery.misstate([](TableInfo& info) { ++info.statistics[black].sum_second; });
  EXPECT_THAT(forgery.verify().problems, ElementsAre(HasSubstr("statistics for Black")));
  forgery.misstate([](TableInfo& info) { info.statistics[white].longest_win_fen = "7k/8/8/1*6/8/8/8/KR6 w - - 0 1"; });
  EXPECT_THAT(forgery.verify().problems, ElementsAre(HasSubstr("is no win in 47")));
}

TEST(Verify, ReportsASourceTableThatHasChangedAtEveryLevel) {
  Forgery forgery("KRvK");
  forgery.misstate([](TableInfo& info) { info.sources.at("KvK") ^= 1; });
  forgery.options.sample = 10;
  for (const Level level : {Level::quick, Level::sample, Level::full}) {
    forgery.options.level = level;
    EXPECT_THAT(forgery.verify().problems, ElementsAre(HasSubstr("was built from a KvK")));
  }
}

TEST(Verify, NeedsTheSourceTablesOnlyToDerive) {
  Forgery forgery("KRvK");
  std::filesystem::remove(forgery.path(Material("K", "K")));
  EXPECT_THROW(forgery.verify(), MissingTable);
  forgery.options.level = Level::quick;
  EXPECT_TRUE(forgery.verify().passed());
}

TEST(Verify, SamplesAsManyPositionsAsAskedAndTheSameOnAnyThreads) {
  Forgery forgery("KPvK");
  forgery.rewrite([](TableInfo&) {},
                  [](Index, Values& values) {
                    for (std::size_t offset = 0; offset < values.score.size(); offset += 97)
                      values.set(offset, Entry::uniform(Score::win(99)));
                  });
  forgery.options.level = Level::sample;
  forgery.options.sample = 5003;
  const auto named = [&](int threads, std::uint64_t seed) {
    forgery.options.threads = threads;
    forgery.options.seed = seed;
    const Verification result = forgery.verify();
    EXPECT_EQ(result.positions, 5003);
    EXPECT_FALSE(result.complete);
    std::vector<Index> indices;
    indices.reserve(result.first_wrong.size());
    for (const WrongEntry& wrong : result.first_wrong) indices.push_back(wrong.index);
    return indices;
  };
  const std::vector<Index> first = named(1, 1);
  EXPECT_EQ(first.size(), 10);
  EXPECT_TRUE(std::ranges::is_sorted(first));
  EXPECT_EQ(named(3, 1), first);
  EXPECT_NE(named(1, 2), first);
}

TEST(Verify, SamplesAPackedTableWhereLikePiecesRiseAndFindsItsFaults) {
  Forgery forgery("KNNvK", Rules::orthodox);
  const TableFile dense(forgery.path(forgery.material));
  const Layout& layout = dense.layout();
  const packed::Scenery scenery(forgery.options.variant, layout);
  const Index planted = layout.locate(parse_fen(forgery.options.variant, "k7/8/8/8/8/2N5/1N6/2K5 w")).value().index;
  const Index chunk = planted >> layout.chunk_bits();
  const auto pack = [&](bool plants) {
    const std::filesystem::path path = forgery.path(forgery.material).replace_extension(".dtp");
    std::filesystem::remove(forgery.path(forgery.material));
    std::filesystem::remove(path);
    PackedWriter writer(path, scenery, white, packed::Model());
    std::vector<std::uint64_t> checksums;
    for (Index number = 0; number < layout.chunks(); ++number) {
      Chunk entries = dense.read_chunk(number);
      for (const Index index : {planted, planted / 4096 * 4096 + planted % 64 * 64 + planted / 64 % 64})
        if (plants && number == chunk) entries.bytes(score_dataset)[index % layout.chunk_entries()] = code::win(9);
      checksums.push_back(entries.checksum());
      if (number < layout.chunks() / 2) writer.append(writer.encode(number, entries).value());
    }
    writer.commit(dense.info(), checksums);
  };

  pack(false);
  forgery.options.level = Level::sample;
  forgery.options.sample = 5003;
  const Verification result = forgery.verify();
  EXPECT_TRUE(result.passed());
  EXPECT_EQ(result.positions, 5003);

  pack(true);
  const Tablebase tables({forgery.dir()}, forgery.options.variant, Metric::dtm);
  const TableFile& table = tables.table(forgery.material);
  ChunkProof proof(tables, table, chunk);
  proof.check_some(SampleCandidates(table), layout.chunk_entries(), 1);
  EXPECT_EQ(proof.positions, 8 * 62 * 61 / 2);  // of eight king pairs
  EXPECT_EQ(std::ranges::count(proof.misfits, scenery.in_rising_order(planted), &ChunkProof::Misfit::index), 1);
}

// Writes the results of a forgery's dtz tables, as they then are, and leaves those.
void add_results(const Forgery& forgery, std::initializer_list<const char*> smallest_first) {
  const Variant& variant = forgery.options.variant;
  std::map<std::string, std::uint64_t> checksums;
  for (const char* name : smallest_first) {
    const Material material = Material::parse(variant, name);
    const std::filesystem::path path = table_path(forgery.dir(), variant.rules, Metric::wdl, material);
    std::filesystem::remove(path);
    checksums[name] = write_results(TableFile(forgery.path(material)), path, checksums);
  }
}

TEST(Verify, PassesRightResultsAndFindsAWrongOne) {
  for (const Rules rules : {Rules::duck, Rules::orthodox}) {
    Forgery forgery("KPvK", rules, Metric::dtz);
    VerifyOptions options = forgery.options;
    options.metric = Metric::wdl;
    options.faults_named = 1000;
    const auto verify_results = [&] {
      add_results(forgery, {"KvK", "KQvK", "KRvK", "KBvK", "KNvK", "KPvK"});
      return verify_table(forgery.material, options);
    };
    EXPECT_TRUE(verify_results().passed());
    const auto [index, right] =
        forgery.pick([](Candidate, Entry entry) { return entry.score.is_win() && entry.second.plies() > 2; });
    forgery.plant(index, Entry{});
    const Verification result = verify_results();
    const auto found = std::ranges::find(result.first_wrong, index, &WrongEntry::index);
    ASSERT_NE(found, result.first_wrong.end());
    EXPECT_THAT(to_words(*found, Metric::wdl), ::testing::EndsWith("holds draw; its moves give win"));
  }
}

TEST(Verify, ProvesADtzTableFromSmallerResults) {
  Forgery forgery("KRvK", Rules::duck, Metric::dtz);
  const Material kings("K", "K");
  add_results(forgery, {"KvK"});
  std::filesystem::remove(forgery.path(kings));
  const std::uint64_t checksum = TableFile(table_path(forgery.dir(), Rules::duck, Metric::wdl, kings)).info().checksum;
  forgery.misstate([&](TableInfo& info) { info.sources = {{"KvK.wdl", checksum}}; });
  EXPECT_TRUE(forgery.verify().passed());
  EXPECT_THAT(with_all_successors(std::array{forgery.material}, forgery.options), ElementsAre(forgery.material));
  forgery.misstate([&](TableInfo& info) { info.sources = {{"KvK.wdl", checksum + 1}}; });
  EXPECT_THAT(forgery.verify().problems, ElementsAre(HasSubstr("was built from a KvK")));
}

TEST(VerifyCommand, AndStatsSayOfCompactFilesWhatTheySayOfDenseOnes) {
  const Forgery forgery("KPvK", Rules::duck, Metric::dtz);
  const auto run = [&](Arguments arguments, const char* metric) {
    arguments.insert(arguments.end(), {"--dir", forgery.dir(), "--metric", metric});
    const ProgramResult result = run_ducktb(arguments);
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  };
  const Arguments stats{"stats", "KPvK", "--sample", "50", "--format", "json"};
  const std::string report = run(stats, "dtz");
  const std::string proof = run({"verify", "--all"}, "dtz");

  add_results(forgery, {"KvK", "KQvK", "KRvK", "KBvK", "KNvK", "KPvK"});
  const nlohmann::json results = nlohmann::json::parse(run(stats, "wdl"));
  EXPECT_EQ(results["sides"][0]["duck_decides"], nlohmann::json::parse(report)["sides"][0]["duck_decides"]);
  EXPECT_EQ(results["sides"][1]["quiet"], nlohmann::json::parse(report)["sides"][1]["quiet"]);
  EXPECT_EQ(results["zugzwangs"][0]["fen"], nlohmann::json::parse(report)["zugzwangs"][0]["fen"]);
  EXPECT_TRUE(results["zugzwangs"][0]["plies"].is_null());
  EXPECT_THAT(run({"verify", "--men", "3", "--sample", "1000"}, "wdl"), HasSubstr("KPvK: ok (a sample of 1000"));

  run({"convert", "--men", "3", "--compression", "packed"}, "dtz");
  ASSERT_FALSE(std::filesystem::exists(forgery.path(forgery.material)));
  EXPECT_EQ(run(stats, "dtz"), report);
  EXPECT_EQ(run({"verify", "--all"}, "dtz"), proof);
  EXPECT_THAT(run({"verify", "--all", "--quick"}, "dtz"), HasSubstr("KPvK: ok (checksums alone)"));
}

TEST(VerifyCommand, NamesTheWrongPositionAndGoesOn) {
  Forgery forgery("KRvK");
  const auto [index, right] = forgery.pick(is_won_exception);
  forgery.plant(index, Entry::uniform(right.score));
  const ProgramResult result = run_ducktb({"verify", "KvKR", "KQvK", "KvK", "--dir", forgery.dir()});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("KRvK: FAILED"));
  EXPECT_THAT(result.out, HasSubstr(to_fen(forgery.layout().men_at(index))));
  EXPECT_THAT(result.err, HasSubstr("build KQvK"));
  EXPECT_THAT(result.out, HasSubstr("KvK: ok"));
}

TEST(VerifyCommand, QuickFindsDamageAndNamesTheFile) {
  const Forgery forgery("KRvK");
  const Arguments quick{"verify", "--all", "--quick", "--dir", forgery.dir()};
  EXPECT_EQ(run_ducktb(quick).status, 0);
  std::string bytes = read_file(forgery.path(forgery.material));
  bytes[bytes.size() / 2] ^= 4;
  write_file(forgery.path(forgery.material), bytes);
  const ProgramResult result = run_ducktb(quick);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("KRvK.h5"));
}

TEST(VerifyCommand, FailsForAnyTableThatIsMissing) {
  const Forgery forgery("KPvK");
  const auto verify = [&](Arguments arguments) {
    arguments.insert(arguments.begin(), {"verify", "--quick", "--dir", forgery.dir()});
    return run_ducktb(arguments);
  };
  EXPECT_EQ(verify({"--men", "3"}).status, 0);
  std::filesystem::remove(forgery.path(Material("KB", "K")));
  for (const Arguments& set : {Arguments{"--men", "3"}, Arguments{"--all"}, Arguments{"K?vK"}}) {
    const ProgramResult result = verify(set);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("build KBvK"));
    EXPECT_THAT(result.out, HasSubstr("KPvK: ok"));
  }
}

TEST(VerifyCommand, TakesAFileByAnyName) {
  Forgery forgery("KRvK", Rules::orthodox, Metric::dtc);
  const std::filesystem::path copy = forgery.path(forgery.material).replace_filename("copy.h5");
  std::filesystem::copy_file(forgery.path(forgery.material), copy);
  const auto [index, right] = forgery.pick([](Candidate, Entry entry) { return entry.score.is_win(); });
  forgery.plant(index, Entry{});
  EXPECT_THAT(run_ducktb({"verify", copy}).out, HasSubstr("KRvK: ok (all"));
  EXPECT_THAT(run_ducktb({"verify", forgery.path(forgery.material)}).out, HasSubstr("KRvK: FAILED"));
  EXPECT_THAT(run_ducktb({"stats", copy, "--sample", "10"}).out, HasSubstr("KRvK (orthodox rules, dtc): won"));
  EXPECT_THAT(run_ducktb({"material", copy, "--sample", "10"}).out, HasSubstr("\nKRvK,won,"));
}

class VerifyManifest : public ::testing::Test {
 protected:
  ProgramResult verify(const std::string& manifest, Arguments more = {}) const {
    write_file(forgery.dir() / "manifest.tsv", manifest);
    more.insert(more.begin(),
                {"verify", "--quick", "--dir", forgery.dir(), "--manifest", forgery.dir() / "manifest.tsv"});
    return run_ducktb(more);
  }

  const Forgery forgery{"KBvK"};
  const std::string header = "material\tchecksum\tlongest_win_w\tlongest_win_b\n";
  const std::string rows = "KvK\t7fdee3fb79d869c9\t3\t3\nKBvK\t7ede2be8ef1b5b3a\t59\t5\n";
};

TEST_F(VerifyManifest, PassesACopyHoweverTheFileWasSaved) {
  std::string utf_16 = "\xff\xfe";
  for (const char letter : header + rows) utf_16 += {letter, '\0'};
  for (const std::string& manifest :
       {header + rows, rows + header + rows, utf_16,
        std::string("\xef\xbb\xbf\"material\",\"checksum\"\r\n\r\n\"KBvK\",\"7EDE2BE8EF1B5B3A\"\r\n"),
        std::string("note;longest_win_b;Checksum;material;longest_win_w\n;5;7ede2be8ef1b5b3a;KBvK;59\n;;;;\n"),
        std::string("# ours\nKvKB  7ede2be8ef1b5b3a  5  59")}) {
    const ProgramResult result = verify(manifest);
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.out, HasSubstr("KBvK: ok"));
  }
}

TEST_F(VerifyManifest, FailsForATableThatIsMissingOrDiffers) {
  for (const auto& [manifest, words] : {std::pair{rows + "KQvK\t0123456789abcdef\t23\t3\n", "build KQvK"},
                                        {rows + "KXvK\t0123456789abcdef\t23\t3\n", "KXvK is missing"},
                                        {"KBvK\t7ede2be8ef1b5b3b\t59\t5\n", "the manifest has 7ede2be8ef1b5b3b"},
                                        {"KBvK\t7ede2be8ef1b5b3a\t57\t5\n", "the manifest has 57 and 5"}}) {
    const ProgramResult result = verify(manifest);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out + result.err, HasSubstr(words));
  }
}

TEST_F(VerifyManifest, ChecksOnlyTheSetThatIsNamed) {
  const std::string more = rows + "KPvK\t0123456789abcdef\t83\t9\n";
  EXPECT_EQ(verify(more, {"KBvK"}).status, 0);
  EXPECT_EQ(verify(more, {"--max-pawns", "0"}).status, 0);
  EXPECT_THAT(verify("KvK\t7fdee3fb79d869c9\n", {"KBvK"}).err, HasSubstr("does not list KBvK"));
}

TEST_F(VerifyManifest, NamesTheLineThatCannotBeRead) {
  for (const auto& [manifest, words] : {std::pair{header, "lists no table"},
                                        {header + "KvK\t7.0E+15\t3\t3\n", "line 2: '7.0E+15' is no checksum"},
                                        {rows + "KQvK\n", "line 3: write a material"},
                                        {rows + "KvK\t7fdee3fb79d869c8\t3\t3\n", "line 3: an earlier line"}}) {
    const ProgramResult result = verify(manifest);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(words));
  }
}

TEST(VerifyCommand, RefusesWrongUseAndTooLittleMemory) {
  const std::string dir = shared_tables({"KvK"});
  EXPECT_EQ(run_ducktb({"verify", "--dir", dir}).status, 2);
  EXPECT_EQ(run_ducktb({"verify", "KvK", "--sample", "0", "--dir", dir}).status, 2);
  EXPECT_THAT(run_ducktb({"verify", "KvK", "--memory", "20M", "--dir", dir}).err, HasSubstr("--memory 48M"));
  EXPECT_EQ(run_ducktb({"verify", "KvK", "--memory", "48M", "--dir", dir}).status, 0);
}

}  // namespace
}  // namespace ducktb::testing
