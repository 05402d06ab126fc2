#pragma once

#include "analysis/find/query.h"
#include "probe/tablebase.h"

namespace ducktb {

// Applies the filters that need a search, and so finds the Duck's squares that show all that a query asks.
// Under orthodox rules those are all squares or none.
class Examiner {
 public:
  Examiner(const Tablebase& tables, const TableFile& table, const Query& query);

  // None if the placement fails. The opponent's best squares are given if any of them will do.
  Bitboard showing_squares(const Position& men, Entry entry) const;

 private:
  Bitboard with_only_move(const Position& men, Score score, Bitboard ducks) const;
  Bitboard with_only_duck(const Position& men, Score score, Bitboard ducks) const;
  Bitboard in_zugzwang(Position men, Bitboard ducks) const;
  Bitboard with_quiet_play(const Position& men, Score score, Bitboard ducks) const;
  MoveList moves_of(const Position& men) const;
  Bitboard keeping_squares(const Move& move, Entry target, Score score) const;

  const Variant& variant_;
  Metric metric_;
  Evaluator evaluator_;
  const Query& query_;
  std::optional<Color> underdog_;
};

}  // namespace ducktb
