#include "chess/moves.h"
#include "fuzz_target.h"

void ducktb::fuzz::test_one(const Variant& variant, std::string_view text) {
  if (!variant.has_duck()) return;  // a definition does not depend on the rules
  Variant custom;
  if (!accepts([&] { custom.pieces.define(text); })) return;
  for (char kind = 'A'; kind <= 'Z'; ++kind) {
    if (is_builtin(kind) || !custom.pieces.has(kind)) continue;
    const PieceType& piece = custom.pieces[kind];
    require(piece.betza().find_first_of(" \t\n\r") == std::string::npos, "a table file can list it as one word");
    require(same_moves(piece, PieceType(kind, piece.betza())), "a stored definition is read back");
    for (Square from = 0; from < 64; ++from) {
      for (const Step& step : piece.steps_from(white, from)) {
        require(step.to < 64 && step.to != from, "a step leads to another square");
        require((step.path & (bit(from) | bit(step.to))) == 0, "a path holds neither of its ends");
      }
    }
  }
}
