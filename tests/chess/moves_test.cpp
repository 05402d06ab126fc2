#include "../support/rows.h"
#include "chess_support.h"

namespace ducktb::testing {
namespace {

void expect_perft_rows(const Variant& variant, const std::string& file) {
  const std::vector<Fields> rows = data_rows(file);
  ASSERT_GT(rows.size(), 40U);
  for (const Fields& row : rows) {
    const Position position = parse_fen(variant, row.front());
    for (std::size_t depth = 1; depth + 1 < row.size() && !row[depth].empty(); ++depth)
      EXPECT_EQ(std::to_string(perft(variant, position, depth)), row[depth]) << row.back() << ", depth " << depth;
  }
}

TEST(Perft, DuckRows) { expect_perft_rows(duck_chess, "duck-perft.tsv"); }
TEST(Perft, FairyRows) { expect_perft_rows(orthodox_chess, "fairy-perft.tsv"); }

Bitboard squares(std::initializer_list<std::string_view> names) {
  Bitboard set = 0;
  for (const std::string_view name : names) set |= bit(square_at(name[0] - 'a', name[1] - '1'));
  return set;
}

Bitboard blockers_of(const Variant& variant, std::string_view fen, std::string_view move) {
  return parse_move(variant, parse_fen(variant, fen), move).blockers;
}

TEST(Moves, OnlyEmptySquaresBlock) {
  EXPECT_EQ(blockers_of(duck_chess, "7k/8/8/8/r7/8/8/R6K w", "a1a3"), squares({"a2", "a3"}));
  EXPECT_EQ(blockers_of(duck_chess, "7k/8/8/8/r7/8/8/R6K w", "a1a4"), squares({"a2", "a3"}));
  EXPECT_EQ(blockers_of(duck_chess, "4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6"), squares({"d6"}));
  EXPECT_EQ(blockers_of(duck_chess, "4k3/8/8/8/8/8/2H5/K7 w", "c2e4"), squares({"e4"}));
  EXPECT_EQ(blockers_of(duck_chess, "4k3/8/8/8/8/8/2Y5/K7 w", "c2e4"), squares({"d3", "e4"}));
}

TEST(Moves, ATargetWithTwoPathsIsOneMove) {
  Variant variant;
  variant.pieces.define("X=RDD");
  const Position position = parse_fen(variant, "7k/8/8/8/8/8/8/X6K w");
  EXPECT_EQ(piece_moves(variant, position).size(), 7 + 6 + 3);
  EXPECT_EQ(parse_move(variant, position, "a1a5").blockers, squares({"a3", "a5"}));
  EXPECT_EQ(parse_move(variant, position, "a1a4").blockers, squares({"a2", "a3", "a4"}));
}

TEST(Moves, NoPawnComesFromItsFirstRank) {
  const MoveList moves = unmoves(duck_chess, parse_fen(duck_chess, "7k/8/8/8/4P3/8/2P5/K7 b"));
  Bitboard origins = 0;
  for (const Move& move : moves) origins |= move.pawn_move ? bit(move.from) : 0;
  EXPECT_EQ(origins, squares({"e2", "e3"}));
}

TEST(Moves, CountersFollowTheGame) {
  Position position = parse_fen(duck_chess, "4k3/8/8/8/3p4/8/4P3/K7 b - - 7 30");
  const auto after = [&](std::string_view turn) {
    position = play(duck_chess, position, parse_turn(duck_chess, position, turn));
    return to_fen(position);
  };
  EXPECT_EQ(after("Kd8,h1"), "3k4/8/8/8/3p4/8/4P3/K6* w - - 8 31");
  EXPECT_EQ(after("e4,e2"), "3k4/8/8/8/3pP3/8/4*3/K7 b - e3 0 31");
  EXPECT_EQ(after("dxe3,e4"), "3k4/8/8/8/4*3/4p3/8/K7 w - - 0 32");
}

}  // namespace
}  // namespace ducktb::testing
