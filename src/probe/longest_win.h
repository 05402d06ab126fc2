#pragma once

#include "kernels/merge.h"
#include "table/statistics.h"

namespace ducktb {

// Puts the Duck into each side's longest_win_fen, on a square with which the win is that long.
void add_ducks_to_longest_wins(Statistics& statistics, const Variant& variant, Metric metric,
                               const EntrySource& tables);

}  // namespace ducktb
