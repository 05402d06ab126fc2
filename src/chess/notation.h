#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/error.h"
#include "chess/moves.h"

namespace ducktb {

std::string square_name(Square square);

// "e7e8q,e8e7". A turn with no Duck square gives the first leg alone.
std::string to_uci(const Turn& turn);
// "e8=Q,e7", "O-O,h6".
std::string to_san(const Variant& variant, const Position& position, const Turn& turn);
// "e7e8,e8e7q".
std::string to_xboard(const Turn& turn);

class IllegalTurn : public InputError {
 public:
  IllegalTurn(std::string_view text, std::string_view reason);
  // The end of what(), without the turn's text.
  std::string_view reason() const { return what() + reason_start_; }

 private:
  std::size_t reason_start_;
};

// Reads any of those forms, and "e4@e5". A king's capture may lack its Duck leg, and is then given one.
// Throws IllegalTurn.
Turn parse_turn(const Variant& variant, const Position& position, std::string_view text);

// The piece's half alone, in any of those forms. Throws IllegalTurn.
Move parse_move(const Variant& variant, const Position& position, std::string_view text);

// "1-0", "0-1" or "1/2-1/2" for a game that ends in this position, else "*".
std::string_view game_result(const Variant& variant, const Position& position);

// The Variant tag of a game from this position: Duck, Standard, Spartan, or Fairy for any other men.
std::string_view pgn_variant(const Variant& variant, const Position& start);
// A turn of such a game. Fairy-Stockfish, which knows no check in Spartan Chess, would refuse + and # there.
std::string pgn_san(const Variant& variant, const Position& start, const Position& position, const Turn& turn);

// "12." or "12...".
std::string move_number_label(const Position& position);
// Adds a word to PGN's short lines. None begins with '[' or '%', which a reader may take for a tag or an escape.
void append_wrapped(std::string& text, std::string_view word);
// A whole game, with its Variant, FEN and Result tags.
std::string to_pgn(const Variant& variant, const Position& start, std::span<const Turn> turns);

}  // namespace ducktb
