#pragma once

#include "builder/solve/tiling.h"
#include "table/chunk.h"

namespace ducktb {

// Turns solved tracks into the values of some chunks: those of `stored`, the file's layout, from `first` on.
void assemble(const Tiling& tiling, const Journal& journal, const Layout& stored, Index first, Values& values);

}  // namespace ducktb
