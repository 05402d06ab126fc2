#pragma once

#include "builder/pace.h"
#include "builder/store/tile_store.h"

namespace ducktb {

// Runs the passes, batch by batch and from the milestone on, and leaves each tile's track in the journal.
// Returns the bytes that it paged out.
std::uint64_t solve_by_rows(const Tiling& tiling, TileBudget budget, const Workshop& workshop, SavedWork& work,
                            Pace& pace);

}  // namespace ducktb
