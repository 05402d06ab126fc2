#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "build/options.h"

namespace ducktb {

inline constexpr std::uint64_t mebibyte = 1 << 20;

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

// The least of what the machine, the affinity mask, cgroups, Slurm and OMP_NUM_THREADS allow.
// /proc and /sys are looked for under `root`.
Resources find_resources(const std::filesystem::path& root = "/");

// The most memory that this process has held.
std::uint64_t peak_resident_bytes();

// Fills in the threads and the memory where they are 0.
BuildOptions settled(BuildOptions options);

// The folder of a table's checkpoint and paged slices. It exists only while the table is unfinished.
std::filesystem::path work_folder(const Material& material, const BuildOptions& options);

// Runs `work` on the calling thread, in a TBB arena of this many threads; 0 means find_resources().threads.
void run_on_threads(int threads, const std::function<void()>& work);

// As in "1.5 GiB".
std::string format_bytes(std::uint64_t bytes);
// As --memory takes it, rounded up: "1536M".
std::string format_budget(std::uint64_t bytes);

}  // namespace ducktb
