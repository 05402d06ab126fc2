#pragma once

#include <vector>

#include "analysis/colour_groups.h"
#include "analysis/outcomes.h"
#include "analysis/quiet_sample.h"
#include "analysis/report.h"
#include "probe/tablebase.h"

namespace ducktb {

// Indices with White to move whose entries, for the two sides to move, promise an example.
struct Candidates {
  std::vector<Index> indices;
  bool complete = true;  // there are no others
};

// What a table's entries show and its stored statistics do not.
struct Survey {
  // Weighted as the layout says.
  struct Counts {
    std::vector<Outcomes> by_colour;
    std::uint64_t duck_decides = 0;
  };
  // Of one chunk.
  struct Leads {
    Candidates zugzwangs;
    std::vector<Candidates> draws;  // drawn whoever moves: for each colour group, or for the whole if there is none
  };

  std::array<Counts, 2> sides;
  std::vector<Leads> leads;  // in a seeded order
  double part_read = 1;
};

// Reads each chunk once, beside its counterpart with the other side to move; of a large table, a seeded part.
// It offers them to the sample.
Survey survey_table(const Tablebase& tables, const TableFile& table, const ColourGroups& groups,
                    const ReportOptions& options, QuietSample& sample);

}  // namespace ducktb
