#pragma once

#include <cstdint>

#include "builder/plan/plan.h"

// A model of what tables cost. Its times are those of one standard machine: see measure_machine().

namespace ducktb {

struct Cost {
  std::uint64_t file_bytes = 0;  // in the kind of file that the options ask for
  double core_seconds = 0;
  double wall_seconds = 0;  // with the options' threads and ranks
};

// `slowness` is how many times as long this machine takes as the standard one.
Cost table_cost(const PlannedTable& table, const BuildOptions& options, double slowness = 1);
// Of the unfinished tables.
Cost total_cost(const Plan& plan, const BuildOptions& options, double slowness = 1);

// This machine's slowness, from building one small table on one thread in the temporary folder. That takes half a
// second, and less if the plan has only three men. Throws Error if nothing can be written there.
double measure_machine(const Plan& plan);

}  // namespace ducktb
