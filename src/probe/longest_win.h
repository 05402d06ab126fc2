#pragma once

#include "kernels/merge.h"
#include "table/statistics.h"

namespace ducktb {

// Puts the Duck into longest_win_fen, if there is one, on a square with which the win is that long.
void add_duck_to_longest_win(SideStatistics& side, const Variant& variant, Metric metric, const EntrySource& tables);

}  // namespace ducktb
