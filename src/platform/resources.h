#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

namespace ducktb {

// What this process may use of the machine.
struct Resources {
  int threads = 1;
  std::uint64_t memory_limit = 0;  // beyond this it would be killed, or swap
  std::uint64_t memory_free = 0;

  // Leaves some to the system and to the files' cache.
  std::uint64_t default_budget() const { return memory_free / 5 * 4; }
};

// The cores that this process may run on.
int affinity_cores();

// The least of what the machine, the affinity mask, cgroups, ulimit, Slurm and OMP_NUM_THREADS allow.
// /proc and /sys are looked for under `root`.
Resources find_resources(const std::filesystem::path& root = "/");

// The most memory that this process has held.
std::uint64_t peak_resident_bytes();

// Runs `work` on the calling thread, in a TBB arena of this many threads; 0 means find_resources().threads.
// Throws Error if the system does not allow so many.
void run_on_threads(int threads, const std::function<void()>& work);

}  // namespace ducktb
