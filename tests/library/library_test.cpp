#include <gmock/gmock.h>

#include <thread>
#include <utility>

#include "../support/made_up_table.h"
#include "../support/random_positions.h"
#include "../support/tables.h"
#include "../support/temp_dir.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "counted_allocations.h"
#include "ducktb.hpp"
#include "probe/best_moves.h"

namespace ducktb::testing {
namespace {

using ::testing::HasSubstr;

Score from_c(ducktb_score score) {
  if (score.result == DUCKTB_DRAW) return Score::draw();
  return score.result == DUCKTB_WIN ? Score::win(score.plies) : Score::loss(score.plies);
}

Entry from_c(const ducktb_entry& entry) {
  return {from_c(entry.score), from_c(entry.second), static_cast<std::uint8_t>(entry.square)};
}

// White's king and rook on a1 and b2, and Black's king on h8.
ducktb_position rook_ending() {
  ducktb_position position{};
  position.white = bit(0) | bit(9);
  position.black = bit(63);
  position.kings = bit(0) | bit(63);
  position.rooks = bit(9);
  return position;
}

void expect_same_answers(const Tables& library, const Tablebase& tables, const Position& position) {
  SCOPED_TRACE(to_fen(position));
  const ducktb_position boards = library.parse_fen(to_fen(position));
  ducktb_entry entry{};
  ducktb_score value{};
  ASSERT_EQ(ducktb_probe_entry(library.get(), &boards, &entry), DUCKTB_OK) << ducktb_last_error();
  ASSERT_EQ(ducktb_probe_value(library.get(), &boards, &value), DUCKTB_OK) << ducktb_last_error();
  EXPECT_EQ(from_c(entry), tables.evaluator().entry(position));
  EXPECT_EQ(from_c(value), value_of(tables, position));

  const std::optional<ducktb_move> move = library.best_move(boards);
  ASSERT_EQ(move.has_value(), !legal_moves(tables.variant(), position).empty());
  if (!move) return;
  const Turn turn = parse_turn(tables.variant(), position, move->uci);
  EXPECT_EQ(std::tuple(move->from, move->to, move->duck, move->promotion),
            std::tuple(turn.move.from, turn.move.to, turn.duck, turn.move.promotion));
  EXPECT_EQ(from_c(move->score), from_c(value));
  const Score reply = value_of(tables, play(tables.variant(), position, turn));
  EXPECT_EQ(tables.evaluator().step_back(turn.move, reply), from_c(value));
}

void expect_same_answers(const Variant& variant, const std::vector<std::string_view>& names) {
  const std::filesystem::path dir = shared_tables(names, variant);
  const Tables library({dir}, {variant.has_duck() ? DUCKTB_DUCK : DUCKTB_ORTHODOX, DUCKTB_DTM, 0});
  const Tablebase tables({dir}, variant, Metric::dtm);
  std::mt19937_64 random(4);
  for (const std::string_view name : names)
    for (int trial = 0; trial < 100; ++trial)
      expect_same_answers(library, tables, random_position(variant, Material::parse(variant, name), random));
}

TEST(Library, AnswersUnderDuckRulesWithACustomPieceThatItWasNotToldOf) {
  expect_same_answers(variant_of(Rules::duck, {"X=FAmW"}), {"KvK", "KPvK", "KLvK", "KXvK"});
}

TEST(Library, AnswersUnderOrthodoxRules) { expect_same_answers(variant_of(Rules::orthodox), {"KQvK", "KPvK"}); }

TEST(Library, TakesPlainBitboards) {
  const Tables library({shared_tables({"KvK"})});
  ducktb_position position{};
  position.white = bit(0);
  position.black = bit(16);
  position.kings = position.white | position.black;
  position.duck = bit(1);
  EXPECT_EQ(from_c(library.value(position).value_or(ducktb_score{})), Score::loss(2));
}

TEST(Library, TakesAFinishedGameForALossInNoPlies) {
  const Tables library({shared_tables({"KvK"})});
  const ducktb_position over = library.parse_fen("1Q6/8/8/8/8/8/2K5/1*6 b");
  EXPECT_EQ(from_c(library.entry(over).value_or(ducktb_entry{}).score), Score::loss(0));
  EXPECT_EQ(from_c(library.value(over).value_or(ducktb_score{})), Score::loss(0));
  EXPECT_FALSE(library.best_move(over).has_value());
}

TEST(Library, HeedsTheClockUnderDtz) {
  const Tables library({shared_tables({"KRvK"}, {}, Metric::dtz)}, {DUCKTB_DUCK, DUCKTB_DTZ, 0});
  ducktb_position position = rook_ending();
  EXPECT_EQ(library.value(position).value_or(ducktb_score{}).result, DUCKTB_WIN);
  position.clock = 99;
  EXPECT_EQ(library.value(position).value_or(ducktb_score{DUCKTB_WIN, 1}).result, DUCKTB_DRAW);
}

TEST(Library, HeedsEnPassantAndDropsItWhereNoPawnCanTake) {
  // With every entry of KPvKP a win, every move but the capture loses.
  const TempDir dir;
  write_uniform_table(dir.path(), made_up_info("KPvKP"), Entry::uniform(Score::win(5)));
  const Tables library({dir.string(), shared_tables({"KPvK"}).string()});
  const auto score = [&](const ducktb_position& boards) {
    return from_c(library.entry(boards).value_or(ducktb_entry{}).score);
  };
  ducktb_position position = library.parse_fen("7K/8/8/8/Pp6/8/8/7k b - a3");
  EXPECT_EQ(position.en_passant, bit(16));
  EXPECT_THAT(library.best_move(position).value_or(ducktb_move{}).uci, ::testing::StartsWith("b4a3"));
  EXPECT_NE(score(position), score(library.parse_fen("7K/8/8/8/Pp6/8/8/7k b")));

  position = library.parse_fen("7K/8/8/8/P2p4/8/8/7k b");
  const Score without = score(position);
  position.en_passant = bit(16);
  EXPECT_EQ(score(position), without);
}

TEST(Library, RefusesBitboardsThatAreNoPosition) {
  const Tables library({shared_tables({"KRvK"})});
  using Spoil = void (*)(ducktb_position&);
  const std::vector<std::pair<const char*, Spoil>> faults = {
      {"both colours", [](ducktb_position& p) { p.black |= p.rooks; }},
      {"two kinds", [](ducktb_position& p) { p.queens = p.rooks; }},
      {"no kind", [](ducktb_position& p) { p.rooks = 0; }},
      {"king", [](ducktb_position& p) { p.kings ^= p.queens = bit(63); }},
      {"last rank", [](ducktb_position& p) { p.white |= p.pawns = bit(3); }},
      {"too many men", [](ducktb_position& p) { p.white = ~p.black; }},
      {"two Ducks", [](ducktb_position& p) { p.duck = bit(20) | bit(21); }},
      {"on a man", [](ducktb_position& p) { p.duck = p.rooks; }},
      {"en passant", [](ducktb_position& p) { p.en_passant = bit(40); }},
      {"en passant", [](ducktb_position& p) { p.en_passant = bit(2); }},
      {"fairy", [](ducktb_position& p) { p.fairies[0].squares = std::exchange(p.rooks, 0); }},
  };
  for (const auto& [reason, spoil] : faults) {
    ducktb_position position = rook_ending();
    spoil(position);
    ducktb_entry entry{};
    ducktb_move move{};
    EXPECT_EQ(ducktb_probe_entry(library.get(), &position, &entry), DUCKTB_BAD_POSITION) << reason;
    EXPECT_THAT(ducktb_last_error(), HasSubstr(reason));
    EXPECT_EQ(ducktb_best_move(library.get(), &position, &move), DUCKTB_BAD_POSITION) << reason;
  }
}

TEST(Library, RefusesAnOrthodoxPositionWhoseKingCanBeTaken) {
  const Tables library({shared_tables({"KRvK"}, variant_of(Rules::orthodox))}, {DUCKTB_ORTHODOX, DUCKTB_DTM, 0});
  ducktb_position position = library.parse_fen("7k/8/8/8/8/8/8/K6R b");
  position.black_to_move = 0;
  EXPECT_THAT([&] { library.entry(position); }, ::testing::ThrowsMessage<ProbeError>(HasSubstr("in check")));
  EXPECT_THAT([&] { library.value(position); }, ::testing::ThrowsMessage<ProbeError>(HasSubstr("in check")));
  EXPECT_THAT([&] { library.best_move(position); }, ::testing::ThrowsMessage<ProbeError>(HasSubstr("in check")));
  EXPECT_FALSE(library.best_move(library.parse_fen("R6k/8/7K/8/8/8/8/8 b")).has_value());
}

TEST(Library, RefusesBadArguments) {
  const TempDir dir;
  const char* folder = dir.path().c_str();
  const char* absent = "no such folder";
  const ducktb_options bad_metric{DUCKTB_DUCK, 4, 0};
  ducktb_tables* tables = nullptr;
  EXPECT_EQ(ducktb_open(&folder, 1, nullptr, nullptr), DUCKTB_BAD_ARGUMENT);
  EXPECT_EQ(ducktb_open(nullptr, 0, nullptr, &tables), DUCKTB_BAD_ARGUMENT);
  EXPECT_EQ(ducktb_open(&folder, 1, &bad_metric, &tables), DUCKTB_BAD_ARGUMENT);
  EXPECT_EQ(ducktb_open(&absent, 1, nullptr, &tables), DUCKTB_BAD_ARGUMENT);
  EXPECT_THAT(ducktb_last_error(), HasSubstr(absent));
  EXPECT_EQ(tables, nullptr);
  EXPECT_EQ(ducktb_probe_entry(nullptr, nullptr, nullptr), DUCKTB_BAD_ARGUMENT);
  EXPECT_EQ(ducktb_best_move(nullptr, nullptr, nullptr), DUCKTB_BAD_ARGUMENT);
  ducktb_close(nullptr);
}

TEST(Library, TellsAMissingTableFromADamagedOne) {
  const TempDir dir;
  const ducktb_position position = rook_ending();
  ducktb_move move{};
  const Tables empty({dir.string()});
  EXPECT_EQ(empty.most_men(), 0);
  EXPECT_FALSE(empty.entry(position).has_value());
  EXPECT_EQ(ducktb_best_move(empty.get(), &position, &move), DUCKTB_MISSING_TABLE);
  EXPECT_THAT(ducktb_last_error(), HasSubstr("ducktb build KRvK"));

  write_file(dir / "duck/KRvK.h5", read_file(shared_tables({"KRvK"}) / "duck/KRvK.h5").substr(0, 5000));
  const Tables damaged({dir.string()});
  ducktb_entry entry{};
  EXPECT_EQ(damaged.most_men(), 3);
  EXPECT_EQ(ducktb_probe_entry(damaged.get(), &position, &entry), DUCKTB_BAD_TABLE);
  EXPECT_THAT(ducktb_last_error(), HasSubstr("KRvK.h5"));
}

TEST(Library, FollowsATableThatComesLaterAndIsThenBuiltForAnotherPiece) {
  const TempDir dir;
  const Tables library({dir.string()}, {DUCKTB_ORTHODOX, DUCKTB_DTM, 0});
  for (const auto& [piece, plies] : {std::pair{"X=WN", 21}, {"X=W", 111}, {"X=W", 7}}) {
    write_uniform_table(dir.path(), made_up_info("KXvK", variant_of(Rules::orthodox, {piece})),
                        Entry::uniform(Score::win(plies)));
    const ducktb_position position = library.parse_fen("7k/8/8/8/8/8/1X6/K7 w");
    EXPECT_EQ(library.best_move(position).value_or(ducktb_move{}).score.plies, plies + 1);
    EXPECT_EQ(library.entry(position).value_or(ducktb_entry{}).score.plies, plies);
  }
}

TEST(Library, RanksAllMovesByTheBestTablesAtHand) {
  const TempDir dir;
  const Variant orthodox = variant_of(Rules::orthodox);
  const auto lend = [&](Metric metric) {
    for (const Material& material : {Material("KR", "K"), Material("K", "K")})
      write_file(table_path(dir.path(), orthodox.rules, metric, material),
                 read_file(table_path(shared_tables({"KRvK"}, orthodox, metric), orthodox.rules, metric, material)));
  };
  const Tables library({dir.string()}, {DUCKTB_ORTHODOX, DUCKTB_WDL, 0});
  const ducktb_position late = library.parse_fen("8/8/8/3k4/8/8/8/R3K3 w - - 90 100");
  EXPECT_THAT(library.rank_moves(late), ::testing::IsEmpty());
  lend(Metric::dtm);
  EXPECT_EQ(library.rank_moves(late).at(0).category, DUCKTB_CATEGORY_MAYBE_WIN);
  lend(Metric::dtz);
  EXPECT_EQ(library.rank_moves(late).at(0).category, DUCKTB_CATEGORY_CURSED_WIN);

  const std::vector<ducktb_ranked_move> moves = library.rank_moves(library.parse_fen("7k/8/6K1/8/8/8/8/R7 w"));
  ASSERT_EQ(moves.size(), 20);
  EXPECT_STREQ(moves[0].move.uci, "a1a8");
  EXPECT_EQ(std::tuple(moves[0].category, moves[0].metric, moves[0].move.score.plies, moves[0].rank, moves[1].rank),
            std::tuple(DUCKTB_CATEGORY_WIN, DUCKTB_DTM, 1, 0, 1));
  EXPECT_TRUE(std::ranges::is_sorted(moves, {}, &ducktb_ranked_move::rank));
}

TEST(Library, AllocatesNothingOnceChunksAreCached) {
  const Tables library({shared_tables({"KPvK"})});
  const std::array positions = {rook_ending(), library.parse_fen("8/8/8/8/2*5/K7/6p1/7k b"),
                                library.parse_fen("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w")};
  const auto allocations = [&] {
    const AllocationWatch watch;
    for (const ducktb_position& position : positions) {
      library.entry(position);
      library.value(position);
    }
    return watch.count();
  };
  EXPECT_GT(allocations(), 0);
  EXPECT_EQ(allocations(), 0);
}

TEST(Library, SurvivesAFailedAllocationAtAnyPoint) {
  const std::string dir = shared_tables({"KRvK"});
  const ducktb_position position = rook_ending();
  const std::string best = Tables({dir}).best_move(position).value_or(ducktb_move{}).uci;
  ducktb_move move{};
  std::size_t allowed = 0;
  for (ducktb_status status = DUCKTB_NO_MEMORY; status != DUCKTB_OK; allowed += 1 + allowed / 256) {
    const Tables library({dir});
    {
      const AllocationWatch watch(allowed);
      status = ducktb_best_move(library.get(), &position, &move);
    }
    ASSERT_THAT(status, ::testing::AnyOf(DUCKTB_OK, DUCKTB_NO_MEMORY)) << ducktb_last_error();
    ASSERT_EQ(library.best_move(position).value_or(ducktb_move{}).uci, best);
  }
  EXPECT_GT(allowed, 20);
  EXPECT_EQ(move.uci, best);
}

TEST(LibraryThreads, ShareTablesAndASmallCache) {
  const Variant variant;
  const std::filesystem::path dir = shared_tables({"KPvK"});
  const Tables library({dir}, {DUCKTB_DUCK, DUCKTB_DTM, 300'000});
  const Tablebase tables({dir}, variant, Metric::dtm);
  const auto probe_some = [&](int seed) {
    std::mt19937_64 random(seed);
    for (int trial = 0; trial < 60; ++trial)
      expect_same_answers(library, tables, random_position(variant, {trial % 2 == 0 ? "KP" : "KR", "K"}, random));
  };
  std::vector<std::jthread> threads;
  for (const int seed : {1, 2, 3, 4}) threads.emplace_back(probe_some, seed);
}

}  // namespace
}  // namespace ducktb::testing
