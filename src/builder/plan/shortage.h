#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "builder/plan/plan.h"

namespace ducktb {

// Why a plan cannot be carried out.
struct Shortage {
  std::string_view of;  // "memory", "disk" or "scratch"; empty if it can
  std::string message;
};

// The free bytes for the tables and for their saved work.
struct FreeDisk {
  std::uint64_t for_tables = 0;
  std::uint64_t for_scratch = 0;
  bool shared = true;  // one file system holds both
};

FreeDisk free_disk_for(const BuildOptions& options);

// A build holds a table back while the disk is short, so it needs room for only one table's scratch.
Shortage find_shortage(const Plan& plan, const BuildOptions& options, const FreeDisk& free);

// The most that the new files take at any time, dense ones that wait to be packed included.
std::uint64_t peak_file_bytes(const Plan& plan, const BuildOptions& options);
// The scratch of the largest tables that can run side by side.
std::uint64_t peak_scratch_bytes(const Plan& plan, const BuildOptions& options);

}  // namespace ducktb
