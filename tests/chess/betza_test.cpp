#include <map>

#include "base/text.h"
#include "chess_support.h"

namespace ducktb::testing {
namespace {

// Where the piece can go on an empty board, in the order a1, b1 and so on.
std::string targets(std::string_view betza, Color color = white, bool capture = false) {
  const PieceType piece('X', betza);
  Bitboard reached = 0;
  for (const Step& step : piece.steps_from(color, *parse_square("d4")))
    if (allows(step.mode, capture)) reached |= bit(step.to);
  std::string names;
  for (const Square square : SquaresOf(reached)) names += (names.empty() ? "" : " ") + square_name(square);
  return names;
}

TEST(Betza, AtomsRangesAndDirections) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{{"W", "d3 c4 e4 d5"},
                                                                         {"H", "d1 a4 g4 d7"},
                                                                         {"G", "a1 g1 a7 g7"},
                                                                         {"C", "c1 e1 a3 g3 a5 g5 c7 e7"},
                                                                         {"Z", "b1 f1 a2 g2 a6 g6 b7 f7"},
                                                                         {"DD", "d2 b4 f4 h4 d6 d8"},
                                                                         {"fW2", "d5 d6"},
                                                                         {"fR3", "d5 d6 d7"},
                                                                         {"fW0", "d5 d6 d7 d8"},
                                                                         {"fNN", "c6 e6 b8 f8"},
                                                                         {"flW", "c4 d5"},
                                                                         {"vW", "d3 d5"},
                                                                         {"fF", "c5 e5"},
                                                                         {"flF", "c5"},
                                                                         {"frbrF", "e3 e5"},
                                                                         {"ffN", "c6 e6"},
                                                                         {"fsN", "b5 f5"},
                                                                         {"fhN", "b5 f5 c6 e6"},
                                                                         {"vN", "c2 e2 c6 e6"},
                                                                         {"lfN", "c6"},
                                                                         {"flN", "b5"},
                                                                         {"lhN", "c2 b3 b5 c6"},
                                                                         {"fK", "c5 d5 e5"},
                                                                         {"frK", "e5"}};
  for (const auto& [betza, expected] : cases) EXPECT_EQ(targets(betza), expected) << betza;
}

TEST(Betza, BlackSitsAcrossTheBoard) { EXPECT_EQ(targets("flF", black), "e3"); }

TEST(Betza, MovesAndCapturesMayDiffer) {
  EXPECT_EQ(targets("mfW2cbF"), "d5 d6");
  EXPECT_EQ(targets("mfW2cbF", white, true), "c3 e3");
}

TEST(Betza, LameLeapsPassASquare) {
  const auto path = [](std::string_view betza) {
    return square_name(lowest(PieceType('X', betza).steps_from(white, *parse_square("d4"))[0].path));
  };
  EXPECT_EQ(path("nrfN"), "d5");
  EXPECT_EQ(path("nfrN"), "e4");
  EXPECT_EQ(path("nfrA"), "e5");
  EXPECT_EQ(path("nbD"), "d3");
}

TEST(Betza, RefusesByName) {
  const std::vector<std::pair<std::string, std::string_view>> cases{{"pR", "cannon"},
                                                                    {"gQ", "grasshopper"},
                                                                    {"imW", "first move"},
                                                                    {"afsW", "several legs"},
                                                                    {"zB", "crooked"},
                                                                    {"KO2", "castling"},
                                                                    {"nC", "lame C"},
                                                                    {"hrN", "chiral"},
                                                                    {"WX", "'X' is not supported"},
                                                                    {"Wm", "ends with a modifier"},
                                                                    {"", "empty"},
                                                                    {std::string(65, 'W'), "longer than 64"}};
  for (const auto& each : cases) EXPECT_THAT(refusal([&] { PieceType('X', each.first); }), HasSubstr(each.second));
}

TEST(Pieces, SpellingDoesNotMatter) {
  const auto same = [](std::string_view a, std::string_view b) { return same_moves({'X', a}, {'X', b}); };
  EXPECT_TRUE(same("Q", "FFWW"));
  EXPECT_TRUE(same("K", "mWcWF"));
  EXPECT_TRUE(same("R", "RnD"));
  EXPECT_TRUE(same("N", "NnN"));
  EXPECT_FALSE(same("R", "RD"));
  EXPECT_FALSE(same("FAmW", "FAW"));
  EXPECT_FALSE(same("lW", "rW"));
}

TEST(Pieces, ALetterHasOneMeaning) {
  PieceSet pieces;
  pieces.define("x=WN");
  pieces.define("X = NW");
  EXPECT_EQ(pieces['X'].betza(), "WN");
  EXPECT_THAT(refusal([&] { pieces.define("X=W"); }), HasSubstr("both WN and W"));
  EXPECT_THAT(refusal([&] { pieces.define("L=W"); }), HasSubstr("Lieutenant"));
  EXPECT_THAT(refusal([&] { pieces.define("V=W"); }), HasSubstr("between the sides"));
  EXPECT_THAT(refusal([&] { pieces.define("WN"); }), HasSubstr("X=WN"));
}

TEST(Pieces, ColourBound) {
  std::string bound;
  for (char kind = 'A'; kind <= 'Z'; ++kind)
    if (is_builtin(kind) && duck_chess.pieces[kind].colour_bound()) bound += kind;
  EXPECT_EQ(bound, "BE");
}

TEST(Pieces, GroupsShareNoSquare) {
  const std::vector<std::pair<std::string_view, int>> cases{{"Q", 8}, {"RD", 4}, {"WD", 8}, {"nNW", 4}, {"mWcR", 4}};
  for (const auto& [betza, groups] : cases) {
    const PieceType piece('X', betza);
    EXPECT_EQ(piece.rays(white).back().group + 1, groups) << betza;
    std::map<Square, int> owners;
    for (const Step& step : piece.steps_from(black, 27)) {
      for (const Square square : SquaresOf(step.path | bit(step.to)))
        EXPECT_EQ(owners.try_emplace(square, step.group).first->second, step.group) << betza;
    }
  }
}

}  // namespace
}  // namespace ducktb::testing
