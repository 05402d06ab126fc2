#include "slow_solver.h"

#include <gtest/gtest.h>

#include <bit>
#include <cstdlib>

#include "../support/tables.h"
#include "../support/temp_dir.h"
#include "chess/fen.h"
#include "probe/value.h"

namespace ducktb::testing {
namespace {

// scripts/check-slow sets it.
bool long_run() { return std::getenv("DUCKTB_LONG_TESTS") != nullptr; }  // NOLINT(concurrency-mt-unsafe)

struct Ending {
  std::string men;  // as in a FEN
  Rules rules = Rules::duck;
  Metric metric = Metric::dtm;
  std::vector<int> pawn_squares = {};  // if given, the pawns start from these alone
  std::string betza = {};              // of Z
  slow::Directions directions = {};    // of Z, as the slow solver is told them
};

void PrintTo(const Ending& ending, std::ostream* out) { *out << ending.men; }

Position position_of(const slow::Board& board, bool swap_colours = false) {
  const auto square = [&](int own) { return own < 0 ? no_square : swap_colours ? 63 - own : own; };
  const auto color = [&](bool is_black) { return is_black != swap_colours ? black : white; };
  Position position;
  for (const slow::Piece& piece : board.pieces)
    if (piece.letter != 0)
      position.add(slow::kind_of(piece.letter), color(slow::is_black(piece.letter)), square(piece.square));
  position.to_move = color(board.black_to_move);
  position.passed = square(board.passed);
  position.passer = square(board.passer);
  return position;
}

slow::Value slow_value(Score score) {
  const int size = slow::decided - score.plies();
  return static_cast<slow::Value>(score.is_draw() ? 0 : score.is_win() ? size : -size);
}

// Every legal placement of the men, for both sides to move.
std::vector<slow::Board> roots_of(const Ending& ending, const slow::Rules& rules) {
  std::vector<slow::Board> boards(2);
  boards[1].black_to_move = true;
  std::size_t pawn = 0;
  for (std::size_t man = 0; man < ending.men.size(); ++man) {
    const bool is_pawn = slow::is_pawn(ending.men[man]);
    const bool fixed = is_pawn && !ending.pawn_squares.empty();
    const int first = fixed ? ending.pawn_squares[pawn++] : is_pawn ? 8 : 0;
    const int last = fixed ? first : 63 - first;
    std::vector<slow::Board> longer;
    for (const slow::Board& board : boards) {
      for (int square = first; square <= last; ++square) {
        if (board.at(square) != nullptr) continue;
        longer.push_back(board);
        longer.back().pieces[man] = {ending.men[man], static_cast<std::int8_t>(square)};
      }
    }
    boards = std::move(longer);
  }
  std::erase_if(boards, [&](const slow::Board& board) { return !rules.is_legal(board); });
  return boards;
}

// The tables' entries, each probed once though many moves lead to it.
class RememberedEntries final : public EntrySource {
 public:
  RememberedEntries(const Tablebase& tables, std::size_t positions)
      : tables_(tables), slots_(std::bit_ceil(std::min<std::size_t>(4 * positions, 1 << 23))) {}

  Entry stored_entry(const Position& position) const override {
    std::uint64_t men = position.to_move;
    std::uint64_t squares = 0;
    for (const Man& man : position.men()) {
      men = men << 8 | static_cast<unsigned>(man.kind) << 1 | man.color;
      squares = squares << 6 | man.square;
    }
    // Neighbouring positions have neighbouring slots.
    Slot& slot = slots_[((men * 0x9e3779b97f4a7c15 >> 40) + squares) & (slots_.size() - 1)];
    if (const std::uint64_t key = men << 24 | squares; slot.key != key) slot = {key, tables_.stored_entry(position)};
    return slot.entry;
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    Entry entry;
  };
  const Tablebase& tables_;
  mutable std::vector<Slot> slots_;
};

// Tables with as many men, which promotions lead to, are taken from the product: they have tests of their own.
// All smaller ones are solved here too.
slow::Solver::Given promotions_from(const Evaluator& evaluator, const std::string& men) {
  return [&evaluator, men](const slow::Board& board) -> std::optional<slow::Values> {
    bool promoted = false;
    for (std::size_t man = 0; man < men.size(); ++man) {
      if (board.pieces[man].letter == 0) return std::nullopt;
      promoted |= board.pieces[man].letter != men[man];
    }
    if (!promoted) return std::nullopt;
    const Merge merged = evaluator.merge(position_of(board));
    slow::Values values{};
    for (Square duck = 0; duck <= no_square; ++duck) values[duck] = slow_value(merged.at(duck));
    return values;
  };
}

// Returns a position that differs, if there is one. The merge is asked for every Duck square, and so is the probing
// path. That is value_of, taken apart so that it merges once and not for each square; now and then it is asked whole.
std::string compare_node(const Tablebase& tables, const Evaluator& evaluator, const slow::Solver& solver,
                         std::size_t node) {
  const bool swap_colours = node / 61 % 3 == 0;  // in runs, which read neighbouring entries
  const Position men = position_of(solver.board(node), swap_colours);
  const slow::Values expected = solver.values(node);
  const Merge merged = evaluator.merge(men);
  Position with_duck = men;
  if (const auto duck = static_cast<Square>(node % 64); contains(merged.empty(), duck)) with_duck.duck = duck;
  DuckValues probed(tables, with_duck);
  const Metric metric = tables.metric();
  Position position = men;
  slow::Value worst = expected[slow::no_duck];
  for (Square duck = tables.variant().has_duck() ? 0 : no_square; duck <= no_square; ++duck) {
    if (duck != no_square && !contains(merged.empty(), duck)) continue;
    position.duck = duck;
    const slow::Value value = expected[swap_colours && duck != no_square ? 63 - duck : duck];
    const Score score = merged.at(duck);
    if (slow_value(score) != value || heeding_clock(metric, position, probed.at(duck)) != score ||
        (node % 17 == 0 && duck == with_duck.duck && value_of(tables, position) != score))
      return to_fen(position) + " should be " + std::to_string(value);
    worst = std::min(worst, value);
  }
  const Entry entry = evaluator.entry(men);
  if (slow_value(entry.score) == worst && entry == merged.entry()) return {};
  return to_fen(men) + " has the wrong entry";
}

class SlowSolver : public ::testing::TestWithParam<Ending> {
 protected:
  SlowSolver() : variant_(variant_of(GetParam().rules)), rules_(GetParam().rules == Rules::duck) {
    if (GetParam().betza.empty()) return;
    variant_.pieces.define("Z=" + GetParam().betza);
    rules_.define('Z', GetParam().directions);
  }

  std::filesystem::path build(const Material& material) const {
    if (GetParam().betza.empty()) return shared_tables({material.name()}, variant_, GetParam().metric);
    BuildOptions options;
    options.dir = own_folder_.path();
    options.variant = variant_;
    options.metric = GetParam().metric;
    build_tables({&material, 1}, options);
    return options.dir;
  }

  Variant variant_;
  slow::Rules rules_;
  TempDir own_folder_;
};

TEST_P(SlowSolver, AgreesOnEveryPositionAndDuckSquare) {
  const Ending& ending = GetParam();
  const std::vector<slow::Board> roots = roots_of(ending, rules_);
  ASSERT_FALSE(roots.empty());
  const Tablebase tables({build(Material::of(position_of(roots[0])))}, variant_, ending.metric);
  const slow::Count count = ending.metric == Metric::dtm   ? slow::Count::to_mate
                            : ending.metric == Metric::dtc ? slow::Count::to_conversion
                                                           : slow::Count::to_zeroing;
  const RememberedEntries entries(tables, roots.size());
  const Evaluator evaluator(variant_, ending.metric, entries);
  slow::Solver solver(rules_, count, promotions_from(evaluator, ending.men));
  solver.solve(roots);

  std::size_t differences = 0;
  std::size_t with_en_passant = 0;
  for (std::size_t node = 0; node < solver.size(); ++node) {
    if (!solver.is_solved(node)) continue;
    with_en_passant += solver.board(node).passed >= 0 ? 1 : 0;
    const std::string difference = compare_node(tables, evaluator, solver, node);
    if (!difference.empty() && ++differences <= 5) ADD_FAILURE() << difference;
  }
  EXPECT_EQ(differences, 0) << "of " << solver.size();
  EXPECT_EQ(with_en_passant > 0, ending.men == "KPkp" || ending.men == "KYky");
}

std::vector<Ending> custom_endings(const std::string& men, Rules rules) {
  using slow::all_round;
  using slow::Directions;
  const auto with = [&](const char* betza, const Directions& directions) {
    return Ending{men, rules, Metric::dtm, {}, betza, directions};
  };
  return {
      with("nNmRcB2", all_round({2, 1, 1, true, true, 1, 0}) + all_round({1, 0, 7, true, false}) +
                          all_round({1, 1, 2, false, true})),
      with("NNfRlWbrF", all_round({2, 1, 7}) + Directions{{0, 1, 7}, {-1, 0}, {1, -1}}),
      with("FAmW", all_round({1, 1}) + all_round({2, 2}) + all_round({1, 0, 1, true, false})),
      with("RDnA", all_round({1, 0, 7}) + all_round({2, 0}) + all_round({2, 2, 1, true, true, 1, 1})),
  };
}

std::vector<Ending> short_endings() {
  using enum Rules;
  using enum Metric;
  std::vector<Ending> endings{
      {"Kk"},
      {"KQk"},
      {"KRk"},
      {"KBk"},
      {"KNk"},
      {"KPk"},
      {"KHk"},
      {"KPk", duck, dtc},
      {"KPk", duck, dtz},
      {"KKk", orthodox},
      {"KHk", orthodox},
      {"KYk", orthodox},
      {"KRk", orthodox, dtc},
      {"KPk", orthodox, dtc},
      {"KPk", orthodox, dtz},
      {"KHk", orthodox, dtz},
      {"KYky", orthodox, dtm, {square_at(0, 1), square_at(1, 3)}},
      custom_endings("KZk", duck)[0],
  };
  for (const Ending& ending : custom_endings("KZk", orthodox)) endings.push_back(ending);
  return endings;
}

std::vector<Ending> long_endings() {
  using enum Rules;
  using enum Metric;
  std::vector<Ending> endings = short_endings();
  for (const char* men : {"KAk", "KGk", "KWk", "KMk", "KCk", "KEk", "KLk", "KYk"}) endings.push_back({men});
  for (std::size_t piece = 1; piece < 4; ++piece) endings.push_back(custom_endings("KZk", duck)[piece]);
  for (const Metric metric : {dtc, dtz}) endings.push_back({"KBk", duck, metric});
  for (const Metric metric : {dtm, dtz}) {
    endings.push_back({"KYky", duck, metric, {square_at(0, 1), square_at(1, 3)}});
    endings.push_back({"KPkp", duck, metric, {square_at(3, 1), square_at(4, 6)}});
  }
  endings.push_back({"KPPk", duck, dtc, {square_at(0, 4), square_at(1, 4)}});
  endings.push_back({"KHkp", orthodox, dtm, {square_at(3, 1), square_at(4, 6)}});
  endings.push_back({"KYky", orthodox});
  endings.push_back({"KQkk", orthodox});
  endings.push_back({"KRkk", orthodox, dtc});
  endings.push_back({"KRkn", orthodox, dtz});
  endings.push_back(custom_endings("KZkn", orthodox)[0]);
  return endings;
}

std::string ending_name(const ::testing::TestParamInfo<Ending>& info) {
  const Ending& ending = info.param;
  return ending.men + ending.betza + '_' + std::string(name_of(ending.rules)) + '_' +
         std::string(name_of(ending.metric)) + (ending.pawn_squares.empty() ? "" : "_from_one_start");
}

INSTANTIATE_TEST_SUITE_P(, SlowSolver, ::testing::ValuesIn(long_run() ? long_endings() : short_endings()), ending_name);

}  // namespace
}  // namespace ducktb::testing
