#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chess/moves.h"

namespace ducktb {

// A game that an interface plays with the engine, from any position and with any number of men.
class Game {
 public:
  // Throws InputError.
  Game(Variant variant, std::string_view fen);

  const Variant& variant() const { return variant_; }
  const Position& position() const { return history_.back().position; }
  bool may_castle() const { return history_.back().castling != 0; }

  void play(const Turn& turn);
  // Throws IllegalTurn, and then changes nothing.
  void play(std::string_view turn);
  // False, and changes nothing, if fewer turns were played.
  bool undo(std::size_t turns);

  struct Result {
    std::string_view score;  // "1-0"
    std::string reason;
  };
  // Empty while the game goes on. The 50-move rule and the third repetition end it too.
  std::optional<Result> result() const;

 private:
  struct Moment {
    Position position;
    Bitboard castling;
  };
  void append(const Position& next);
  int repetitions() const;

  Variant variant_;
  std::vector<Moment> history_;
};

}  // namespace ducktb
