#include "chess/fen.h"
#include "chess/moves.h"
#include "fuzz_target.h"

void ducktb::fuzz::test_one(const Variant& variant, std::string_view text) {
  Position position;
  if (!accepts([&] { position = parse_game_fen(variant, text); })) return;
  const std::string fen = to_fen(position);
  require(to_fen(parse_game_fen(variant, fen)) == fen, "a written FEN is read back");
  for (const Move& move : legal_moves(variant, position)) {
    const Position next = play(variant, position, move);
    require(count(next.occupied()) == next.size, "a move leaves each man a square of its own");
  }
}
