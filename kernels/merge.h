#pragma once

#include <array>

#include "chess/moves.h"
#include "table/score.h"

namespace ducktb {

// What a move is worth to the mover, by the square on which the Duck stands before it.
struct MoveValue {
  Score common;                  // with the Duck almost anywhere
  Score exception;               // with the Duck on `placement`, from which it has to leave
  Square placement = no_square;  // the target's square
  Bitboard blockers = 0;         // where the Duck forbids the move
};

// The best of a position's moves for every Duck square at once: a common score, and the squares that do worse.
class Merge {
 public:
  // `empty` holds the squares on which the Duck may stand; none under orthodox rules.
  // `no_move` is the value of having no move.
  Merge(Bitboard empty, Score no_move) : empty_(empty), no_move_(no_move) {}

  void add(const MoveValue& move);

  // The value with the Duck on an empty square, or on no_square: not on the board.
  Score at(Square duck) const;
  Entry entry() const;
  Bitboard empty() const { return empty_; }

 private:
  Bitboard empty_;
  Score no_move_;
  bool has_move_ = false;
  Score common_;
  Bitboard worse_ = 0;    // the exception mask: squares whose value is not `common_`
  Bitboard blocked_ = 0;  // those of them that leave no move so far
  std::array<Score, 64> exceptions_{};
};

// Gives stored entries. It is asked only about positions with both kings and no en passant right.
class EntrySource {
 public:
  virtual ~EntrySource() = default;
  // Ignores the position's Duck and clock. Under orthodox rules the entry may be Score::illegal().
  virtual Entry stored_entry(const Position& position) const = 0;
};

// The entry of positions that no table stores because the kings touch.
constexpr Entry touching_kings(Rules rules) {
  return Entry::uniform(rules == Rules::duck ? Score::win(1) : Score::illegal());
}

// What it is worth to have no move: a win under Duck rules, else mate or stalemate.
Score no_move_score(const Variant& variant, const Position& position);

constexpr bool resets_count(Metric metric, const Move& move) {
  return (metric != Metric::dtm && (move.capture || move.promotion != 0)) ||
         (counts_fifty_moves(metric) && move.pawn_move);
}

// The 1-ply forward search that probing, `verify` and the reference kernel share. It ignores Duck and clock.
class Evaluator {
 public:
  Evaluator(const Variant& variant, Metric metric, const EntrySource& source)
      : variant_(variant), metric_(metric), source_(source) {}

  // Any position's entry: stored, or after a king's capture, or merged because of an en passant right.
  Entry entry(const Position& position) const;
  // The position is legal and has both kings.
  Merge merge(const Position& position) const;
  // The entry that the position's successors imply, or Score::illegal(): what the table should hold.
  Entry derive(const Position& position) const;
  // What a target's score is worth to the side that plays `move` to reach it.
  Score step_back(const Move& move, Score target) const;

 private:
  const Variant& variant_;
  Metric metric_;
  const EntrySource& source_;
};

}  // namespace ducktb
