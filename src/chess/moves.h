#pragma once

#include <cstdint>

#include "chess/position.h"
#include "chess/variant.h"

namespace ducktb {

// The piece's half of a turn.
struct Move {
  // The empty squares on which a Duck would forbid it: its path, and its landing square if that is empty.
  Bitboard blockers;
  std::uint8_t from;
  std::uint8_t to;
  char promotion;  // a kind, or 0
  bool capture;
  bool en_passant;
  bool double_step;
  bool pawn_move;
  bool castling;  // `from` and `to` are the king's
  bool operator==(const Move&) const = default;
};

// A piece move and, under Duck rules, where the Duck goes.
struct Turn {
  Move move{};
  Square duck = no_square;
  bool operator==(const Turn&) const = default;
};

// Lives on the stack, so that probing needs no allocation.
class MoveList {
 public:
  static constexpr int capacity = 1056;  // n men have at most n (64 - n) targets; the rest is room for promotions

  void push_back(const Move& move) { moves_[size_++] = move; }
  // Drops the moves from `first` on.
  void truncate(const Move* first) { size_ = static_cast<int>(first - begin()); }
  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Move* begin() { return moves_.data(); }
  Move* end() { return moves_.data() + size_; }
  const Move* begin() const { return moves_.data(); }
  const Move* end() const { return moves_.data() + size_; }

 private:
  std::array<Move, capacity> moves_;
  int size_ = 0;
};

// Where a side's king starts, and has to be to castle.
constexpr Square king_home(Color color) { return square_at(4, color == white ? 0 : 7); }

// Every move, each once, as if there were no Duck and no check. King captures are among them.
MoveList piece_moves(const Variant& variant, const Position& position);

// Those of piece_moves that the Duck or the rule of check allows. None once a side has no king.
MoveList legal_moves(const Variant& variant, const Position& position);

// Plays the piece's half, passes the turn and lifts the Duck off the board.
Position play(const Variant& variant, const Position& position, const Move& move);
Position play(const Variant& variant, const Position& position, const Turn& turn);

// Where the Duck may go once `move` is played.
Bitboard duck_squares(const Variant& variant, const Position& position, const Move& move);

// The moves by which the side not to move may have reached `position` without a capture or a promotion.
// Ignores the Duck, check and en passant.
MoveList unmoves(const Variant& variant, const Position& position);
// The position before one of those, with no Duck and no en passant right.
Position unplay(const Position& position, const Move& move);

// Whether all of this side's kings, one or two, are attacked. The Duck is ignored.
bool in_check(const Variant& variant, const Position& position, Color color);

enum class GameEnd : std::uint8_t { none, king_captured, checkmate, stalemate };
GameEnd game_end(const Variant& variant, const Position& position);

// Whether a pawn of the side to move could take, en passant, the man on `passer` that has just passed `passed`.
bool can_take_en_passant(const Variant& variant, const Position& position, Square passed, Square passer);

// Counts the turn sequences of this length.
std::uint64_t perft(const Variant& variant, const Position& position, int depth);
// Those of them that begin with this piece move.
std::uint64_t perft_after(const Variant& variant, const Position& position, const Move& move, int depth);

}  // namespace ducktb
