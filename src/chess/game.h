#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chess/moves.h"

namespace ducktb {

constexpr std::string_view start_fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
constexpr std::string_view spartan_start_fen = "lgkcckwl/hhhhhhhh/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ - 0 1";

// A draw that a player may ask for.
enum class Claim : std::uint8_t { none, fifty_moves, repetition };

struct GameResult {
  std::string_view score;  // "1-0", "0-1" or "1/2-1/2"
  std::string reason;      // "White mates"
};

// Empty unless the game ends in this position, by a king's capture, mate or stalemate.
std::optional<GameResult> result_on_board(const Variant& variant, const Position& position);

// A game from any position, with any number of men. It may be played on past a claim.
class Game {
 public:
  Game(Variant variant, const Position& start) : variant_(std::move(variant)), positions_{start} {}
  // Keeps the FEN's castling rights. Throws InputError.
  Game(Variant variant, std::string_view fen);

  const Variant& variant() const { return variant_; }
  const Position& position() const { return positions_.back(); }
  // The start, and then the position after each turn.
  const std::vector<Position>& positions() const { return positions_; }
  const std::vector<Turn>& turns() const { return turns_; }

  // For custom pieces that are defined anew. Throws InputError if the variant lacks one of the game's.
  void set_variant(Variant variant);
  void play(const Turn& turn);
  // Takes what parse_turn does. Throws IllegalTurn, and then changes nothing.
  void play(std::string_view turn);
  // False, and changes nothing, if fewer turns were played.
  bool undo(std::size_t turns);

  // None once the game has ended on the board.
  Claim claim() const;
  // Whether any position has come twice since the last capture or pawn move.
  bool has_repeated() const;
  // Empty while the game goes on. A claim ends it too.
  std::optional<GameResult> result() const;

 private:
  int times_seen(std::size_t ply) const;

  Variant variant_;
  std::vector<Position> positions_;
  std::vector<Turn> turns_;
};

}  // namespace ducktb
