#include <algorithm>

#include "chess/fen.h"
#include "chess/notation.h"
#include "fuzz_target.h"

void ducktb::fuzz::test_one(const Variant& variant, std::string_view text) {
  // Promotions, both kinds of en passant, moves that need a file or a rank to tell them apart, a king to take, and
  // castling.
  for (const char* fen : {"1r5k/P7/8/3pP3/8/1N3N2/8/KN6 w - d6", "7k/8/8/8/3yY3/8/2h2x2/R6K b - d3e4",
                          "k7/1K6/8/4*3/8/8/4P3/B7 w", "r3k2r/8/8/8/8/8/8/R3K2R w KQkq"}) {
    if (!variant.has_duck() && std::string_view(fen).find('*') != std::string_view::npos) continue;
    const Position position = parse_game_fen(variant, fen);
    Turn turn;
    if (!accepts([&] { turn = parse_turn(variant, position, text); })) continue;
    require(std::ranges::count(legal_moves(variant, position), turn.move) == 1, "an accepted move is legal");
    require(turn.duck == no_square || contains(duck_squares(variant, position, turn.move), turn.duck),
            "an accepted Duck square is legal");
    for (const std::string& written : {to_uci(turn), to_san(variant, position, turn), to_xboard(turn)})
      require(parse_turn(variant, position, written) == turn, "a written turn is read back");
  }
}
