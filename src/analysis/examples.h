#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/promoted_results.h"
#include "analysis/survey.h"

namespace ducktb {

// A position whose point lies in comparing the two sides to move. Under Duck rules it has a Duck.
struct FoundPosition {
  Position position;
  Score score;
  Score passed;  // for the other side, if it had the move
};

struct FoundPositions {
  std::vector<FoundPosition> positions;
  bool cut_short = false;  // there may be others
};

// Up to `wanted` positions in which each side would get a better result if the other had to move.
FoundPositions find_zugzwangs(const Tablebase& tables, const TableFile& table, const Survey& survey,
                              std::size_t wanted);

// Likewise for positions that are quiet and drawn whoever moves, in those groups of the survey that have a winner.
FoundPositions find_fortresses(const Tablebase& tables, const PromotedResults& results, const TableFile& table,
                               const Survey& survey, const ColourGroups& groups,
                               std::span<const std::optional<Color>> winners, std::size_t wanted);

}  // namespace ducktb
