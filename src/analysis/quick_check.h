#pragma once

#include "analysis/local_source.h"

namespace ducktb {

// Confirms right entries several times faster than Evaluator::derive can find them, with the same move generator and
// the same Merge. It follows quiet moves within the index, and merges only the moves that the entry says can matter.
class QuickCheck {
 public:
  QuickCheck(const Tablebase& tables, const TableFile& table, const LocalSource& source)
      : variant_(tables.variant()), table_(table), layout_(table.layout()), source_(source) {}

  // True only if derive() would give `claimed`. False settles nothing. `position` is the layout's for `index`.
  bool confirms(Index index, const Position& position, Entry claimed) const;

 private:
  Entry target_of(Index passed, const Position& position, int man, const Move& move) const;

  const Variant& variant_;
  const TableFile& table_;
  const Layout& layout_;
  const LocalSource& source_;
};

}  // namespace ducktb
