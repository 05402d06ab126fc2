#include "analysis/report.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <numeric>
#include <random>
#include <set>

#include "../support/run_program.h"
#include "../support/tables.h"
#include "analysis/colour_groups.h"
#include "analysis/evaluation.h"
#include "analysis/promoted_results.h"
#include "analysis/tactics.h"
#include "chess/fen.h"
#include "probe/best_moves.h"

namespace ducktb::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr ReportOptions small_sample{.sample = 200};

class Endings {
 public:
  Endings(Rules rules, const std::vector<std::string_view>& names, Metric metric = Metric::dtm)
      : tables({shared_tables(names, variant_of(rules), metric)}, variant_of(rules), metric) {}

  Material material(std::string_view name) const { return Material::parse(tables.variant(), name); }
  TableReport report(std::string_view name, const ReportOptions& options = small_sample) const {
    return make_report(tables, material(name), options);
  }
  Position position(std::string_view fen) const { return parse_fen(tables.variant(), fen); }
  bool quiet(std::string_view fen, Color underdog) const {
    return is_quiet(tables.variant(), tables.evaluator(), position(fen), value_of(tables, position(fen)), underdog);
  }
  void expect_true(const Example& example) const {
    Position shown = position(example.fen);
    EXPECT_EQ(shown.duck != no_square, tables.variant().has_duck());
    EXPECT_EQ(value_of(tables, shown), example.score) << example.fen;
    shown.to_move = ~shown.to_move;
    EXPECT_EQ(value_of(tables, shown), example.passed) << example.fen;
  }

  Tablebase tables;
};

TEST(Verdict, FollowsTheStatedThresholds) {
  const Material material("KR", "KN");
  const auto words = [&](std::uint64_t white_wins, std::uint64_t black_wins) {
    return to_words(verdict_on({Outcomes{white_wins, 1000 - white_wins - black_wins, black_wins}, Outcomes{}}),
                    material);
  };
  EXPECT_EQ(words(99, 0), "drawn");
  EXPECT_EQ(words(100, 0), "mostly drawn, with some wins for KR");
  EXPECT_EQ(words(0, 499), "mostly drawn, with some wins for KN");
  EXPECT_EQ(words(500, 0), "mostly won for KR");
  EXPECT_EQ(words(400, 300), "mostly won, with wins for both sides");
  EXPECT_EQ(words(899, 0), "mostly won for KR");
  EXPECT_EQ(words(900, 0), "won for KR");
}

TEST(Tactics, TellSharpPositionsFromQuietOnesWithFourMen) {
  const Endings endings(Rules::orthodox, {"KRvKR", "KQvKR"});
  EXPECT_FALSE(endings.quiet("8/8/8/3k3r/8/8/1R6/K7 w", black));  // a skewer
  EXPECT_FALSE(endings.quiet("8/8/8/8/8/2k5/1R6/7K b", black));   // the rook hangs
  EXPECT_FALSE(endings.quiet("k7/8/1K6/8/8/8/8/7R w", black));    // mate
  EXPECT_TRUE(endings.quiet("8/8/8/3kr3/8/8/8/KQ6 w", black));
  EXPECT_TRUE(endings.quiet("8/8/8/8/8/2k5/1R6/K7 w", black));
}

// A dtc table holds the same number that the search finds, by a wholly different road.
TEST(Tactics, SucceedExactlyWhereTheDtcTableSaysWithFourMen) {
  for (const auto& [rules, name] :
       {std::pair{Rules::duck, "KPvK"}, {Rules::duck, "KRvKN"}, {Rules::orthodox, "KQvKR"}}) {
    const Endings endings(rules, {name}, Metric::dtc);
    const Evaluator evaluator = endings.tables.evaluator();
    const Layout& layout = endings.tables.table(endings.material(name)).layout();
    std::mt19937_64 random(3);
    std::array<int, 2> outcomes{};
    while (outcomes[0] < 100 || outcomes[1] < 100) {
      const std::optional<Position> position = layout.position_at(random() % layout.size());
      const Score score = position ? evaluator.entry(*position).score : Score::draw();
      if (!position || score.plies() == 0 || score.plies() > 12 || score.is_illegal()) continue;
      const Color winner = score.is_win() ? position->to_move : ~position->to_move;
      const int moves = 1 + static_cast<int>(random() % quick_tactic_moves);
      const bool quick = score.plies() <= 2 * moves - (score.is_win() ? 1 : 0);
      ASSERT_EQ(TacticSearch(endings.tables.variant(), evaluator, winner, Score::win(0)).succeeds(*position, moves),
                quick)
          << to_fen(*position) << " in " << moves;
      ++outcomes[quick ? 1 : 0];
    }
  }
}

// The search leaves out promotions to a rook or bishop on the strength of this.
TEST(Tactics, UnderDuckRulesAQueenDoesAsWellAsARookOrBishopWithFourMen) {
  const Endings endings(Rules::duck, {"KQvKN", "KRvKN", "KBvKN"});
  const Layout& layout = endings.tables.table(endings.material("KQvKN")).layout();
  for (Index index = layout.entries_per_side(); index < layout.size(); index += 53) {
    std::optional<Position> position = layout.position_at(index);
    if (!position) continue;
    const Entry queen = endings.tables.stored_entry(*position).reset();
    for (const char kind : {'R', 'B'}) {
      position->slots[2].kind = kind;
      const Entry other = endings.tables.stored_entry(*position).reset();
      ASSERT_TRUE(queen.score <= other.score && queen.second <= other.second) << to_fen(*position);
    }
  }
}

TEST(Tactics, SeeTheTablesResultsInOneByteOrTwoWithFourMen) {
  const Endings endings(Rules::duck, {"KRvKN", "KNvKP"});
  const PromotedResults results(endings.tables, 4);
  std::mt19937_64 random(5);
  for (const char* name : {"KRvKN", "KNvKP"}) {
    const Layout& layout = endings.tables.table(endings.material(name)).layout();
    std::set<std::pair<Score, Score>> kinds;
    for (int trial = 0; trial < 30'000; ++trial) {
      const std::optional<Position> stored = layout.position_at(random() % layout.size());
      if (!stored) continue;
      const Position position = with_colours_swapped(*stored);
      const Entry entry = endings.tables.stored_entry(position).reset();
      ASSERT_EQ(results.stored_entry(position).reset(), entry) << to_fen(position);
      kinds.emplace(entry.score, entry.second);
    }
    EXPECT_GE(kinds.size(), 5U) << name;
  }
}

TEST(Report, ReadsThePartThatIsAskedForWithFourMen) {
  const Endings endings(Rules::duck, {"KNvKP"});
  const auto report = [&](std::optional<int> percent) {
    return make_report(endings.tables, endings.material("KNvKP"), {.sample = 50, .read_percent = percent});
  };
  const TableReport whole = report(std::nullopt);
  const TableReport half = report(50);
  EXPECT_EQ(whole.part_read, 1);
  EXPECT_EQ(half.part_read, 0.5);
  EXPECT_EQ(half.whole.quiet, whole.whole.quiet);
  EXPECT_NEAR(static_cast<double>(half.duck_decides[black]) / static_cast<double>(whole.duck_decides[black]), 1, 0.2);
}

TEST(Report, SeesThroughHangingPiecesWithFourMen) {
  const Endings endings(Rules::orthodox, {"KRvKR", "KBNvK"});
  const TableReport rooks = endings.report("KRvKR");
  EXPECT_GT(won_share(rooks.whole.all, white) + won_share(rooks.whole.all, black), 0.25);
  EXPECT_EQ(rooks.whole.verdict.kind, Verdict::drawn);
  EXPECT_TRUE(rooks.fortresses.list.empty());
  const TableReport minors = endings.report("KBNvK");
  EXPECT_GT(minors.whole.all[black].draws * 6, minors.whole.all[black].total());
  EXPECT_LT(minors.whole.quiet[black].draws * 30, minors.whole.quiet[black].total());
  EXPECT_EQ(to_words(minors.whole.verdict, minors.material), "won for KBN");
}

TEST(Report, SplitsByColourAndLosesNoPosition) {
  for (const Rules rules : {Rules::duck, Rules::orthodox}) {
    const TableReport report = Endings(rules, {"KBBvK"}).report("KvKBB", {.sample = 100});
    ASSERT_EQ(report.by_colour.size(), 2);
    const Group& same = report.by_colour[0];
    const Group& opposite = report.by_colour[1];
    EXPECT_EQ(same.name, "same colour");
    EXPECT_EQ(to_words(opposite.verdict, report.material), "won for KBB");
    for (const Color color : {white, black})
      EXPECT_EQ(Outcomes(same.all[color]) += opposite.all[color], report.whole.all[color]);
    if (rules == Rules::duck) {
      EXPECT_EQ(opposite.all[white].total(), 32 * 32 * 62 * 61);
    } else {
      EXPECT_EQ(same.all[black].wins, 0);
      EXPECT_EQ(same.verdict.kind, Verdict::drawn);
    }
  }
}

TEST(Report, NamesThePatternsOfThreeColourBoundPieces) {
  const Layout layout({}, Material("KBB", "KE"));
  EXPECT_THAT(ColourGroups({}, layout, false).names(),
              ::testing::UnorderedElementsAre("same colour", "Be apart from B", "BB apart from e"));
}

TEST(Report, GivesTrueExamplesWhicheverSideIsNamedFirst) {
  for (const Rules rules : {Rules::duck, Rules::orthodox}) {
    const Endings endings(rules, {"KPvK"});
    for (const char* name : {"KPvK", "KvKP"}) {
      const TableReport report = endings.report(name);
      EXPECT_EQ(report.whole.verdict.winner, name[1] == 'P' ? white : black);
      EXPECT_FALSE(report.zugzwangs.list.empty());
      for (const Example& example : report.zugzwangs.list) {
        endings.expect_true(example);
        EXPECT_TRUE(example.score.is_loss() && !example.passed.is_win());
      }
      EXPECT_FALSE(report.fortresses.list.empty());
      for (const Example& example : report.fortresses.list) {
        endings.expect_true(example);
        EXPECT_TRUE(example.score.is_draw() && example.passed.is_draw());
        EXPECT_EQ(Material::of(endings.position(example.fen)), report.material);
      }
    }
  }
}

TEST(Report, ListsEveryZugzwangOrSaysThatItDoesNot) {
  for (const Rules rules : {Rules::duck, Rules::orthodox}) {
    const Endings endings(rules, {"KPvK"});
    const Evaluator evaluator = endings.tables.evaluator();
    const Layout& layout = endings.tables.table(endings.material("KPvK")).layout();
    std::size_t all = 0;
    for (Index index = 0; index < layout.entries_per_side(); ++index) {
      std::optional<Position> position = layout.position_at(index);
      if (!position) continue;
      Position passed = *position;
      passed.to_move = black;
      const std::array scores{evaluator.entry(*position).score, evaluator.entry(passed).score};
      if (std::ranges::max(scores) > Score::draw() || !std::ranges::min(scores).is_loss()) continue;
      const Merge whites = evaluator.merge(*position);
      const Merge blacks = evaluator.merge(passed);
      const auto is_zugzwang = [&](Square duck) {
        return std::min(whites.at(duck), blacks.at(duck)).is_loss() &&
               !std::max(whites.at(duck), blacks.at(duck)).is_win();
      };
      bool found = rules == Rules::orthodox && is_zugzwang(no_square);
      for (const Square duck : SquaresOf(whites.empty())) found = found || is_zugzwang(duck);
      all += found ? 1 : 0;
    }
    ASSERT_GT(all, 10);
    const TableReport whole = endings.report("KPvK", {.sample = 10, .examples = all});
    EXPECT_EQ(whole.zugzwangs.list.size(), all);
    EXPECT_FALSE(whole.zugzwangs.cut_short);
    const TableReport part = endings.report("KPvK", {.sample = 10, .examples = all - 1});
    EXPECT_EQ(part.zugzwangs.list.size(), all - 1);
    EXPECT_EQ(nlohmann::json::parse(to_json(part))["zugzwangs_cut_short"], true);
    EXPECT_THAT(to_text(part), HasSubstr("cut short, and there may be more: the command `find --zugzwang`"));
  }
  EXPECT_THAT(to_text(Endings(Rules::orthodox, {"KRvK"}).report("KRvK")), HasSubstr("Mutual zugzwangs: none\n"));
}

TEST(Report, CountsWhereTheDuckDecidesTheResult) {
  const Endings endings(Rules::duck, {"KPvK"});
  std::uint64_t decided = 0;
  for (int number = 8 << 12; number < 56 << 12; ++number) {
    Position position;
    position.add('P', white, number >> 12);
    position.add('K', white, number >> 6 & 63);
    position.add('K', black, number & 63);
    if (count(position.occupied()) < 3) continue;
    const Entry entry = endings.tables.stored_entry(position);
    decided += result_name(entry.score) != result_name(entry.second) ? 1 : 0;
  }
  EXPECT_GT(decided, 0);
  EXPECT_EQ(endings.report("KvKP").duck_decides[black], decided);
}

TEST(Report, IsTheSameOnAnyThreads) {
  const Endings endings(Rules::duck, {"KPvK"});
  EXPECT_EQ(to_json(endings.report("KPvK", {.sample = 200, .threads = 1})),
            to_json(endings.report("KPvK", {.sample = 200, .threads = 3})));
}

TEST(StatsCommand, PrintsEachFormatWithWhiteAsTyped) {
  const std::string dir = shared_tables({"KPvK"});
  const auto stats = [&](const char* format) {
    return run_ducktb({"stats", "k-kp", "--sample", "100", "--dir", dir, "--format", format}).out;
  };
  EXPECT_THAT(stats("tsv"), StartsWith("material\tside\twins\tdraws\tlosses\tlongest_win\tlongest_loss\texceptions\t"
                                       "sum_score\tsum_second\t"));
  EXPECT_THAT(stats("tsv"), HasSubstr("\nKvKP\tw\t19496\t80754\t87238\t9\t84\t68136\t3153960\t2918876\t"));
  EXPECT_THAT(stats("text"), AllOf(HasSubstr("mostly won for KP"), HasSubstr("119,470"), HasSubstr("#####"),
                                   HasSubstr("Longest win: 83 plies"), HasSubstr("duty to move")));
  const nlohmann::json side = nlohmann::json::parse(stats("json"))["sides"][1];
  const std::vector<std::uint64_t> histogram = side["wins_by_plies"];
  EXPECT_EQ(std::accumulate(histogram.begin(), histogram.end(), std::uint64_t{0}), 119470);
  const Endings endings(Rules::duck, {"KPvK"});
  const Position longest = endings.position(side["longest_win_fen"].get<std::string>());
  EXPECT_EQ(Material::of(longest), Material("K", "KP"));
  EXPECT_EQ(value_of(endings.tables, longest), Score::win(83));
}

TEST(StatsCommand, NamesAMissingTable) {
  const TempDir empty;
  for (const char* command : {"stats", "material"}) {
    const ProgramResult result = run_ducktb({command, "KRvK", "--dir", empty.string()});
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr("build KRvK"));
  }
}

TEST(MaterialTable, DerivesFlagsOffsetsAndTrivialDrawsWithFourMen) {
  const Endings endings(Rules::orthodox, {"KBvKN", "KBvKP", "KRvKN"});
  const auto line = [&](std::string_view name) {
    return evaluate_materials(endings.tables, std::array{endings.material(name)}, small_sample).at(0);
  };
  EXPECT_EQ(line("KvK").trivial_draw_plies, 0);
  EXPECT_EQ(line("KNvK").trivial_draw_plies, 0);
  const MaterialEvaluation minors = line("KBvKN");
  EXPECT_EQ(minors.trivial_draw_plies, 1);
  EXPECT_EQ(minors.multiplier, (std::array{0.0, 0.0}));

  const MaterialEvaluation exchange = line("KRvKN");
  EXPECT_EQ(exchange.mating_potential, (std::array{true, false}));
  EXPECT_EQ(exchange.multiplier[white], 0.125);
  EXPECT_EQ(exchange.offset, 0);
  EXPECT_EQ(exchange.trivial_draw_plies, std::nullopt);
  EXPECT_EQ(line("KRvK").discount, (std::array{false, true}));

  const MaterialEvaluation pawn = line("KBvKP");
  EXPECT_GT(pawn.balance, 0);
  EXPECT_LT(pawn.balance + pawn.offset, 0);
  EXPECT_EQ(pawn.multiplier[black], 0.25);
}

TEST(MaterialCommand, CoversTheTablesAtHand) {
  const TempDir folder;
  ASSERT_EQ(run_ducktb({"build", "KNvK", "--dir", folder.string()}).status, 0);
  Arguments command{"material", "--sample", "100", "--dir", folder.string()};
  EXPECT_THAT(run_ducktb(command).out,
              AllOf(StartsWith("material,verdict,"), HasSubstr("\nKvK,drawn,"), HasSubstr("\nKNvK,won,1.0,1,0,1.0,")));
  command.insert(command.end(), {"--format", "json"});
  const nlohmann::json lines = nlohmann::json::parse(run_ducktb(command).out);
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(lines[0]["trivial_draw"], true);
  EXPECT_EQ(lines[1]["white_mating_potential"], true);
}

}  // namespace
}  // namespace ducktb::testing
