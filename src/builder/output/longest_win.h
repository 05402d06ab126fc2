#pragma once

#include "io/table_writer.h"
#include "probe/tablebase.h"

namespace ducktb {

// Puts the Duck into each side's longest_win_fen, on a square with which the win is that long.
void place_ducks(Statistics& statistics, const Layout& layout, const TableWriter& table, const Tablebase& successors);

}  // namespace ducktb
