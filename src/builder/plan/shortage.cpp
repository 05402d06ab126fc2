#include "builder/plan/shortage.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/units.h"
#include "builder/output/packing.h"
#include "builder/plan/cost.h"
#include "builder/sharing.h"
#include "io/table_paths.h"

namespace ducktb {
namespace {

// The device and the free bytes of the file system that holds a folder, or will once the folder is made.
std::pair<dev_t, std::uint64_t> disk_of(const std::filesystem::path& folder) {
  std::filesystem::path existing = std::filesystem::absolute(folder);
  struct stat status {};
  while (::stat(existing.c_str(), &status) != 0 && existing.has_relative_path()) existing = existing.parent_path();
  std::error_code unknown;  // then `available` is the greatest number
  return {status.st_dev, std::filesystem::space(existing, unknown).available};
}

// What an earlier run has saved takes its room already.
std::uint64_t scratch_still_needed(const PlannedTable& table, const BuildOptions& options) {
  std::uint64_t saved = 0;
  std::error_code error;
  for (const auto& file : std::filesystem::directory_iterator(work_folder(table.material, options), error))
    if (const std::uint64_t size = file.file_size(error); !error) saved += size;
  return table.needs.scratch - std::min(table.needs.scratch, saved);
}

Shortage memory_shortage(const Plan& plan, const BuildOptions& options) {
  const std::uint64_t least = total_needs(plan).least_memory;
  if (least <= options.memory) return {};
  const auto neediest = std::ranges::find_if(
      plan, [&](const PlannedTable& table) { return !table.finished() && table.needs.least_memory == least; });
  return {"memory", fmt::format("{} cannot be built in {} of memory; on {} thread{} it needs at least --memory {}",
                                neediest->material.name(), format_bytes(options.memory), options.threads,
                                options.threads == 1 ? "" : "s", format_budget(least))};
}

// The first smaller kind of file that would fit, as the end of a sentence.
std::string kind_that_fits(Plan plan, BuildOptions options, std::uint64_t scratch, std::uint64_t free) {
  if (options.metric == Metric::wdl) return "";
  const auto needed = [&] { return peak_file_bytes(plan, options) + scratch; };
  options.compression = Compression::packed;
  if (needed() <= free) return fmt::format(", or use --compression packed, which needs {}", format_bytes(needed()));
  options.metric = Metric::wdl;
  for (PlannedTable& table : plan) table.found = examine(table.material, options, Scrutiny::attributes);
  if (needed() <= free)
    return fmt::format(", or use --metric wdl, which keeps results alone and needs {}", format_bytes(needed()));
  return "";
}

std::string lack_of_disk(std::uint64_t needed, const std::filesystem::path& folder, std::uint64_t free,
                         std::string_view option) {
  return fmt::format("this build needs about {} of disk in {}, which has {} free; make room or choose another {}",
                     format_bytes(needed), folder.string(), format_bytes(free), option);
}

void mark_with_successors(const Plan& plan, std::size_t place, std::vector<bool>& marked) {
  if (marked[place]) return;
  marked[place] = true;
  for (const std::size_t successor : plan[place].successors) mark_with_successors(plan, successor, marked);
}

}  // namespace

FreeDisk free_disk_for(const BuildOptions& options) {
  const auto tables = disk_of(table_folder(options.dir, options.variant.rules));
  const auto scratch = options.scratch.empty() ? tables : disk_of(options.scratch);
  return {tables.second, scratch.second, tables.first == scratch.first};
}

Shortage find_shortage(const Plan& plan, const BuildOptions& options, const FreeDisk& free) {
  if (Shortage lack = memory_shortage(plan, options); !lack.of.empty()) return lack;
  std::uint64_t scratch = 0;
  for (const PlannedTable& table : plan)
    if (!table.finished()) scratch = std::max(scratch, scratch_still_needed(table, options));
  const std::uint64_t beside_tables = free.shared ? scratch : 0;
  if (const std::uint64_t needed = peak_file_bytes(plan, options) + beside_tables; needed > free.for_tables)
    return {"disk", lack_of_disk(needed, table_folder(options.dir, options.variant.rules), free.for_tables,
                                 free.shared ? "--dir or --scratch" : "--dir") +
                        kind_that_fits(plan, options, beside_tables, free.for_tables)};
  if (scratch > free.for_scratch)
    return {"scratch", lack_of_disk(scratch, options.scratch, free.for_scratch, "--scratch")};
  return {};
}

std::uint64_t peak_file_bytes(const Plan& plan, const BuildOptions& options) {
  const std::uint64_t files = total_cost(plan, options).file_bytes;
  if (!leaves_packed(options)) return files;
  BuildOptions dense = options;
  dense.compression = Compression::fast;
  std::uint64_t largest = 0;
  for (const PlannedTable& table : plan)
    if (!table.finished() && !table.needs.packs_straight)
      largest = std::max(largest, table_cost(table, dense).file_bytes);
  return files + largest;
}

std::uint64_t peak_scratch_bytes(const Plan& plan, const BuildOptions& options) {
  std::vector<std::size_t> largest_first(plan.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::ranges::stable_sort(largest_first, std::greater(), [&](std::size_t place) { return plan[place].needs.scratch; });
  std::vector<bool> not_beside(plan.size());
  std::uint64_t scratch = 0;
  std::uint64_t memory = 0;
  int threads = 0;
  for (const std::size_t place : largest_first) {
    if (plan[place].finished() || not_beside[place]) continue;
    const Needs& needs = plan[place].needs;
    if (options.team != nullptr && options.team->size() > 1) return needs.scratch;
    const int own_threads = threads_in_company(needs, options.threads);
    if (threads != 0 && (threads + own_threads > options.threads || memory + needs.memory > options.memory)) continue;
    threads += own_threads;
    memory += needs.memory - needs.common_memory;
    scratch += needs.scratch;
    mark_with_successors(plan, place, not_beside);
  }
  return scratch;
}

}  // namespace ducktb
