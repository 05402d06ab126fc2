#pragma once

#include <span>

#include "builder/options.h"

namespace ducktb {

// Builds the tables and all that they need, skipping what is there. Returns a result for each, in the plan's order.
// If a table fails, it builds those that do not need it, and then throws.
std::vector<BuildResult> build_tables(std::span<const Material> materials, const BuildOptions& options);

}  // namespace ducktb
