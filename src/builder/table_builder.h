#pragma once

#include "builder/options.h"

namespace ducktb {

// What one table is and needs. Sizes are in bytes, and the memory is for each rank, the program's own included.
struct Needs {
  std::uint64_t entries = 0;
  std::uint64_t solved_entries = 0;  // without those that like pieces or alike sides repeat
  std::uint64_t orders = 1;          // of its like pieces
  bool folds_like_pieces = false;
  bool packs_straight = false;
  std::uint64_t memory = 0;         // to build it without paging
  std::uint64_t least_memory = 0;   // to build it at all
  std::uint64_t common_memory = 0;  // the part of both that tables side by side have in common: program and threads
  std::uint64_t file = 0;
  std::uint64_t scratch = 0;  // at the peak, and given back at the end
};

// The options' threads and memory are settled (not 0) for both of these, and the material is canonical.
Needs estimate_needs(const Material& material, const BuildOptions& options);

// Builds one table in the caller's TBB arena. Its successors are there, and the caller holds its lock.
// Throws Stopped, with the work saved, when the options say so.
// The options have a team and an observer. Of their memory, which is the process's, the table may take `memory`.
BuildResult build_table(const Material& material, const BuildOptions& options, std::uint64_t memory);

}  // namespace ducktb
