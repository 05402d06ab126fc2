#include <array>
#include <vector>

#include "chess_support.h"

namespace ducktb::testing {
namespace {

std::string cleaned(const std::string& text, const Variant& variant = duck_chess) {
  return to_fen(parse_fen(variant, text));
}

// Puts a board for the first '@'.
std::string with_board(std::string text) { return text.replace(text.find('@'), 1, "4k3/8/8/8/4*3/8/8/3QK3"); }

TEST(Fen, ShortFormsGetFreshCounters) {
  for (const char* form : {"@ b", "@ B -", "@ b - -", "@ b - - 0", "@ b - - 0 0", "@ b - e3", "@ b KQkq -",
                           "@ b - - c9 \"1-0\";", "@ b - - bm Qd5; id \"x 5\";", "@ b # 50 60", "@/ b"})
    EXPECT_EQ(cleaned(with_board(form)), with_board("@ b - - 0 1")) << form;
}

TEST(Fen, DecorationsAreDropped) {
  for (const char* form :
       {"@_w_-_-_12_34", "\"@ w - - 12 34\"", "'@ w - - 12 34'", "  @   w  - -  12 34 \r\n", "@\tw\t-\t-\t12\t34",
        "\uFEFF@ w - - 12 34", "[FEN \"@ w - - 12 34\"]", "position fen @ w - - 12 34", "@ w - - hmvc 12; fmvn 34;",
        "\u201C@\u00A0w \u2013 \u2013 12 34\u201D", "@ w - - 12 34 1-0"})
    EXPECT_EQ(cleaned(with_board(form)), with_board("@ w - - 12 34")) << form;
}

TEST(Fen, EnPassantIsKeptOnlyIfItCanBeUsed) {
  EXPECT_EQ(cleaned("4k3/8/8/3pP3/8/8/8/4K3 w - d6"), "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1");
  EXPECT_EQ(cleaned("4k3/8/8/3p1P2/8/8/8/4K3 w - d6"), "4k3/8/8/3p1P2/8/8/8/4K3 w - - 0 1");
  EXPECT_EQ(cleaned("4k3/8/3*4/3pP3/8/8/8/4K3 w - d6"), "4k3/8/3*4/3pP3/8/8/8/4K3 w - - 0 1");
  EXPECT_EQ(cleaned("4k3/8/8/3pY3/8/8/8/4K3 w - d6"), "4k3/8/8/3pY3/8/8/8/4K3 w - - 0 1");
  EXPECT_EQ(cleaned("7k/8/8/8/3yY3/8/8/K7 b - d3"), "7k/8/8/8/3yY3/8/8/K7 b - d3e4 0 1");
  EXPECT_EQ(cleaned("7k/8/8/8/2YyY3/8/8/K7 b - d3c4"), "7k/8/8/8/2YyY3/8/8/K7 b - d3c4 0 1");
}

TEST(Fen, TheTwoSquaresOfEnPassantComeInEitherOrder) {
  for (const std::string field : {"e5d6", "d6e5", "E5D6", "d6"})
    EXPECT_EQ(cleaned("K7/8/8/3Yy3/8/8/8/7k w - " + field), "K7/8/8/3Yy3/8/8/8/7k w - d6e5 0 1");
  EXPECT_EQ(cleaned("7k/8/8/8/2YyY3/8/8/K7 b - c4d3"), "7k/8/8/8/2YyY3/8/8/K7 b - d3c4 0 1");
  EXPECT_EQ(cleaned("K7/8/8/4y3/8/8/8/7k w - e5d6"), "K7/8/8/4y3/8/8/8/7k w - - 0 1");
}

TEST(Fen, TheDuckHasThreeSigns) {
  for (const char* fen : {"4k3/8/8/8/4$3/8/8/3QK3 w", "4k3/8/8/8/4@3/8/8/3QK3 w"})
    EXPECT_EQ(cleaned(fen), with_board("@ w - - 0 1"));
  Variant with_d = duck_chess;
  with_d.pieces.define("D=W");
  EXPECT_EQ(parse_fen(with_d, "4k3/8/8/8/4d3/8/8/3QK3 w").size, 4);
}

TEST(Fen, AFinishedDuckGameLacksTheMoversKing) {
  EXPECT_EQ(game_end(duck_chess, parse_fen(duck_chess, "1Q6/8/8/8/8/8/2K5/1*6 b")), GameEnd::king_captured);
  EXPECT_THAT(refusal([] { cleaned("1Q6/8/8/8/8/8/2K5/8 b", orthodox_chess); }), HasSubstr("Black has no king"));
  EXPECT_THAT(refusal([] { cleaned("1Q6/8/8/8/8/8/8/1*6 b"); }), HasSubstr("has no king"));
}

TEST(Fen, AGameKeepsTheCastlingRightsThatCanBeUsed) {
  for (const std::string rights : {"KQkq", "HAha", "qK"})
    EXPECT_EQ(to_fen(parse_game_fen(duck_chess, "r3k3/8/8/8/8/8/8/4K2R w " + rights)),
              "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1");
}

// The eight rows of the board, from the top, get their margins.
std::string fen4_of(const std::string& head, const std::vector<std::string>& rows, const std::string& gap = "") {
  const std::string margin = "x,x,x,x,x,x,x,x,x,x,x,x,x,x";
  std::string text = head + gap + margin + "/" + gap + margin + "/" + gap + margin + "/" + gap;
  for (const std::string& row : rows) text += "x,x,x," + row + ",x,x,x/" + gap;
  return text + margin + "/" + gap + margin + "/" + gap + margin;
}

TEST(Fen4, IsReadWhereverAFenIs) {
  const std::vector<std::string> rows{"4,yK,3", "8", "8", "8", "4,\u0398,3", "8", "8", "3,rQ,rK,3"};
  const std::string head = "R-0,1,0,1-0,0,0,0-0,0,0,0-0,0,0,0-12-";
  const std::string plain = fen4_of(head + "{'pawnBaseRank':5,'wb':true,'dim':'8x8'}-", rows);
  for (const std::string& text : {plain, "[StartFen4 \"" + plain + "\"]", fen4_of(head, rows, "\r\n") + '\n'})
    EXPECT_EQ(cleaned(text), with_board("@ w - - 12 1")) << text;

  const std::string rights = fen4_of("Y-0,1,0,1-1,0,0,0-0,0,1,0-0,0,0,0-0-{'enPassant':('h6:h7','','',''),'wb':true}-",
                                     {"yR,3,yK,3", "8", "8", "8", "3,yP,rP,3", "8", "8", "4,rK,2,rR"});
  EXPECT_EQ(to_fen(parse_game_fen(duck_chess, rights)), "r3k3/8/8/8/3pP3/8/8/4K2R b Kq e3 0 1");

  const std::vector<std::array<std::string, 3>> faults{
      {"R-0", "B-0", "mover"},           {"rQ", "gQ", "'gQ'"},           {"3,rQ", "2,rQ", "13 cells"},
      {"8x8", "9x9", "'dim'"},           {"'wb'", "'lives'", "'lives'"}, {"3,rQ", "2,x,rQ", "d4 to k11"},
      {"x,x,x,8,x,x,x/", "", "13 rows"}, {"-12-", "-", "6 parts"}};
  for (const auto& [good, bad, reason] : faults) {
    std::string text = plain;
    text.replace(text.find(good), good.size(), bad);
    EXPECT_THAT(refusal([&] { cleaned(text); }), HasSubstr(reason));
  }
}

TEST(Fen, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string_view>> cases{
      {"", "empty"},
      {"hello", "not a FEN"},
      {"4k3/8/8/8/8/8/4K3 w", "7 ranks"},
      {"4k4/8/8/8/8/8/8/4K3 w", "rank 8 of the FEN has 9"},
      {"4k3/8/8/8/8/8/8/4K2? w", "'?' on rank 1"},
      {"4k3/8/8/8/8/8/8/4K3", "who is to move"},
      {"4k3/8/8/8/8/8/8/4K3 x", "side to move"},
      {"4k3/8/*7/8/*7/8/8/4K3 w", "two Ducks"},
      {"8/8/8/8/8/8/8/4K3 w", "Black has no king"},
      {"3kk3/8/8/8/8/8/8/4K3 w", "two kings"},
      {"P3k3/8/8/8/8/8/8/4K3 w", "last rank"},
      {"p3k3/8/8/8/8/8/8/4K3 w", "first rank"},
      {"4k3/8/8/8/8/8/8/4K2X w", "--piece X="},
      {"4k3/8/8/8/8/8/8/4K2R w K", "castling rights"},
      {"4k3/8/8/8/8/8/8/4K3 w 0 1", "castling field"},
      {"4k3/8/8/8/8/8/8/1R2K3 w B", "Chess960"},
      {"4k3/8/8/8/4d3/8/8/4K3 w", "written '*'"},
      {"K7/8/8/3Pp3/8/8/8/7k w - e5d6", "write Y"},
      {"7k/8/8/8/3pP3/8/8/K7 b - d3e4", "write Y"},
      {"K7/8/8/3Pp3/8/8/8/7k w - d6", "write Y"},
      {"K7/8/8/3Pp3/8/8/8/7k w - e5", "rank 3 or 6"},
      {"K7/8/8/3Yy3/8/8/8/7k w - c5d6", "has just passed d6 to c5"},
      {"4k3/8/8/8/8/8/8/4K3[b] b", "'[' on rank 1"},
      {"4k3/8/8/8/8/8/8/4K3 w - - 0 1 +2+0", "'+2+0' follows"},
      {"4k3/8/8/8/8/8/8/4K3 w - - ninety 1", "move clock"},
      {"4k3/8/8/8/8/8/8/4K3 w - z9", "en passant field"},
      {"4k3/8/8/8/8/8/8/4K3 w - - -5 1", "move clock"},
      {"4k3/8/8/8/8/8/8/4K3 w - - 99999999999 1", "move clock"},
      {"4k3/8/8/8/8/8/8/4K3 w - - 0 1 moves e1e2", "moves follow"},
      {"7k/8/8/8/2YyY3/8/8/K7 b - d3", "two pawns may have passed"},
      {"4k3/nnnnnnnn/nnnnnnnn/8/8/NNNNNNNN/NNNNNNNN/4K3 w", "too many men"},
      {std::string(5000, '8'), "longer than"}};
  for (const auto& each : cases) EXPECT_THAT(refusal([&] { cleaned(each.first); }), HasSubstr(each.second));
}

TEST(Fen, OrthodoxRulesRefuseMore) {
  const auto reason = [](const char* fen) { return refusal([&] { cleaned(fen, orthodox_chess); }); };
  EXPECT_THAT(reason("4k3/8/8/8/*7/8/8/4K3 w"), HasSubstr("no Duck"));
  EXPECT_THAT(reason("4k3/8/8/8/8/8/4R3/4K3 w"), HasSubstr("Black is in check"));
  EXPECT_THAT(reason("3kk3/8/8/8/8/8/H7/4K3 w"), HasSubstr("only one side"));
  EXPECT_EQ(reason("3kk3/8/8/8/8/8/4R3/4K3 w"), "accepted");
}

}  // namespace
}  // namespace ducktb::testing
