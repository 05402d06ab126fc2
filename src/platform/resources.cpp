#include "platform/resources.h"

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <latch>
#include <sstream>
#include <thread>
#include <vector>

#include "base/error.h"

namespace ducktb {
namespace {

// Limits are unsigned, and 0 means that there is none.
void lower_to(std::uint64_t& value, std::uint64_t limit) {
  if (limit != 0) value = std::min(value, limit);
}

// The positive number at the head of the stream, else 0, as for "max" and "-1".
std::uint64_t leading_number(std::istream&& in) {
  std::int64_t number = 0;
  return in >> number && number > 0 ? number : 0;
}

std::uint64_t number_in_file(const std::filesystem::path& path) { return leading_number(std::ifstream(path)); }

std::uint64_t number_in_variable(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? 0 : leading_number(std::istringstream(text));
}

// In bytes, from a line such as "MemAvailable:  1024 kB".
std::uint64_t kibibyte_field(const std::filesystem::path& path, std::string_view field) {
  std::ifstream in(path);
  for (std::string line; std::getline(in, line);)
    if (line.starts_with(field)) return leading_number(std::istringstream(line.substr(field.size()))) << 10;
  return 0;
}

// This process's cgroups of both versions, and all above them, since each one's limits hold.
std::vector<std::filesystem::path> cgroup_folders(const std::filesystem::path& root) {
  std::vector<std::filesystem::path> folders;
  std::ifstream in(root / "proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(in, id, ':') && std::getline(in, controllers, ':') && std::getline(in, path);) {
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const auto& part : std::filesystem::path(path).relative_path()) folders.push_back(folders.back() / part);
  }
  return folders;
}

std::uint64_t quota_cores(const std::filesystem::path& cgroup) {
  std::uint64_t quota = 0;
  std::uint64_t period = 0;
  if (!(std::ifstream(cgroup / "cpu.max") >> quota >> period)) {
    quota = number_in_file(cgroup / "cpu.cfs_quota_us");
    period = number_in_file(cgroup / "cpu.cfs_period_us");
  }
  return period == 0 ? 0 : (quota + period - 1) / period;
}

// TBB starts its threads from each other, where a failure can only abort the program.
void try_starting_threads(int threads) {
  std::latch tried(1);
  std::vector<std::jthread> started;
  started.reserve(threads);
  try {
    while (std::ssize(started) < threads - 1) started.emplace_back([&tried] { tried.wait(); });
  } catch (const std::system_error& error) {
    tried.count_down();
    throw Error(fmt::format("cannot start {} threads, only {} ({}); give fewer --threads, or raise ulimit -u and -v",
                            threads, started.size() + 1, error.code().message()));
  }
  tried.count_down();
}

}  // namespace

int affinity_cores() {
  std::array<cpu_set_t, 8> mask{};  // one holds only 1,024 cores
  if (::sched_getaffinity(0, sizeof mask, mask.data()) != 0) return static_cast<int>(::sysconf(_SC_NPROCESSORS_ONLN));
  return CPU_COUNT_S(sizeof mask, mask.data());
}

Resources find_resources(const std::filesystem::path& root) {
  std::uint64_t threads = affinity_cores();
  lower_to(threads, number_in_variable("SLURM_CPUS_PER_TASK"));
  lower_to(threads, number_in_variable("OMP_NUM_THREADS"));

  auto limit = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
  lower_to(limit, number_in_variable("SLURM_MEM_PER_NODE") << 20);
  const std::uint64_t slurm_cores =
      std::max({number_in_variable("SLURM_CPUS_ON_NODE"), number_in_variable("SLURM_CPUS_PER_TASK"), std::uint64_t{1}});
  lower_to(limit, number_in_variable("SLURM_MEM_PER_CPU") * slurm_cores << 20);
  for (const std::filesystem::path& cgroup : cgroup_folders(root)) {
    lower_to(threads, quota_cores(cgroup));
    for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"})
      lower_to(limit, number_in_file(cgroup / file));
  }
  std::uint64_t free = limit;
  lower_to(free, kibibyte_field(root / "proc/meminfo", "MemAvailable:"));
  // Stacks, libraries and the allocator's reserves count against `ulimit -v` too.
  if (rlimit space{}; ::getrlimit(RLIMIT_AS, &space) == 0) lower_to(free, space.rlim_cur / 2);
  return {static_cast<int>(threads), limit, free};
}

std::uint64_t peak_resident_bytes() { return kibibyte_field("/proc/self/status", "VmHWM:"); }

void run_on_threads(int threads, const std::function<void()>& work) {
  if (threads == 0) threads = find_resources().threads;
  static std::atomic<int> most_started = 1;
  if (threads > most_started) {
    try_starting_threads(threads);
    most_started = threads;
  }
  // Without this, TBB starts no more threads than there are cores.
  const tbb::global_control allowance(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(work);
}

}  // namespace ducktb
