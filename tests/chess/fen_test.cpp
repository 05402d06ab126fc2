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
