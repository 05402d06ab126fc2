#pragma once

#include <functional>

#include "kernels/merge.h"
#include "table/chunk.h"
#include "table/layout.h"

namespace ducktb {

// Solves a table in memory, one position at a time, with Evaluator::derive. The values follow the layout's index.
// `after_pass` gets each pass's number and how many entries it changed; it may throw to end the work.
Values solve_by_reference(const Variant& variant, Metric metric, const Layout& layout, const EntrySource& successors,
                          const std::function<void(int, std::uint64_t)>& after_pass);

}  // namespace ducktb
