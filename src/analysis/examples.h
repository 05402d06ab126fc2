#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "probe/tablebase.h"

namespace ducktb {

// A position whose point lies in comparing the two sides to move. Under Duck rules it has a Duck.
struct FoundPosition {
  Position position;
  Score score;
  Score passed;  // for the other side, if it had the move
};

// Looks through some of White's chunks, each beside Black's, and takes at most one finding from each.
class ExampleFinder {
 public:
  ExampleFinder(const Tablebase& tables, const TableFile& table, std::span<const Index> chunks, std::size_t wanted)
      : tables_(tables), table_(table), chunks_(chunks), wanted_(wanted) {}

  // Positions in which each side would get a better result if the other had to move.
  std::vector<FoundPosition> zugzwangs() const;
  // Positions that are quiet and drawn whoever moves, among those for which `winner_of` names a side.
  std::vector<FoundPosition> fortresses(const std::function<std::optional<Color>(const Position&)>& winner_of) const;

 private:
  using Examine = std::function<std::optional<FoundPosition>(const Evaluator&, const Position&)>;

  // `promising` sifts by the two scores, and `examine` gets what passes, with White to move.
  template <class Promising>
  std::vector<FoundPosition> find(Promising promising, const Examine& examine) const;
  template <class Promising>
  std::optional<FoundPosition> find_in(Index chunk, Promising promising, const Examine& examine) const;

  const Tablebase& tables_;
  const TableFile& table_;
  std::span<const Index> chunks_;
  std::size_t wanted_;
};

}  // namespace ducktb
