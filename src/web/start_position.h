#pragma once

#include <cstdint>

#include "probe/tablebase.h"

namespace ducktb::web {

// A position that the side to move wins, and not at once: White's win, unless only Black has any.
// A drawn one if the table has no win, or too few to find. Throws MissingTable.
Position random_start(const Tablebase& tables, const Material& material, std::uint64_t seed);

// The table's longest win, by either side. Throws InputError if it has none.
Position longest_start(const Tablebase& tables, const Material& material);

}  // namespace ducktb::web
