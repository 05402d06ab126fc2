#include "builder/plan/plan.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/units.h"
#include "io/table_file.h"
#include "platform/parallel.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

// A capture takes a man and a promotion a pawn, so this order puts every table after its successors.
struct BuildOrder {
  bool operator()(const Material& a, const Material& b) const {
    return std::tuple(a.men(), a.pawns(), a) < std::tuple(b.men(), b.pawns(), b);
  }
};

using SuccessorMap = std::map<Material, std::vector<Material>, BuildOrder>;

void add_with_successors(const Material& material, const Variant& variant, SuccessorMap& all) {
  if (all.contains(material)) return;
  for (const Material& successor : all[material] = material.successors(variant))
    add_with_successors(successor, variant, all);
}

// The file system that holds a folder, or will once the folder is made.
struct Disk {
  explicit Disk(const std::filesystem::path& wanted) : folder(wanted) {
    std::filesystem::path existing = std::filesystem::absolute(wanted);
    struct stat status {};
    while (::stat(existing.c_str(), &status) != 0 && existing.has_relative_path()) existing = existing.parent_path();
    device = status.st_dev;
    std::error_code unknown;  // then `available` is the greatest number
    free = std::filesystem::space(existing, unknown).available;
  }

  std::string shortage(std::uint64_t needed, std::string_view option) const {
    if (needed <= free) return "";
    return fmt::format("this build needs about {} of disk in {}, which has {} free; make room or choose another {}",
                       format_bytes(needed), folder.string(), format_bytes(free), option);
  }

  std::filesystem::path folder;
  dev_t device = 0;
  std::uint64_t free = 0;
};

// What an earlier run has saved takes its room already.
std::uint64_t saved_bytes(const Material& material, const BuildOptions& options) {
  std::uint64_t bytes = 0;
  std::error_code error;
  for (const auto& file : std::filesystem::directory_iterator(work_folder(material, options), error))
    if (const std::uint64_t size = file.file_size(error); !error) bytes += size;
  return bytes;
}

std::string disk_shortage(const Plan& plan, const BuildOptions& options) {
  std::uint64_t scratch = 0;
  for (const PlannedTable& table : plan)
    if (!table.finished())
      scratch =
          std::max(scratch, table.needs.scratch - std::min(table.needs.scratch, saved_bytes(table.material, options)));
  const Disk for_tables(options.dir / name_of(options.variant.rules));
  const Disk for_scratch(options.scratch.empty() ? for_tables.folder : options.scratch);
  const std::uint64_t files = total_needs(plan).file;
  if (for_tables.device == for_scratch.device) return for_tables.shortage(files + scratch, "--dir or --scratch");
  const std::string lack = for_tables.shortage(files, "--dir");
  return lack.empty() ? for_scratch.shortage(scratch, "--scratch") : lack;
}

void read_every_chunk(const TableFile& file, const BuildOptions& options) {
  // Ranks stop only together, and this is the leader's work alone.
  const bool may_stop = options.stop != nullptr && (options.team == nullptr || options.team->size() == 1);
  parallel_for(file.layout().chunks(), [&](std::size_t chunk) {
    if (may_stop && *options.stop) throw Stopped(fmt::format("stopped while checking {}", file.path().string()));
    file.read_chunk(chunk);
  });
}

}  // namespace

Finding examine(const Material& material, const BuildOptions& options, Scrutiny scrutiny) {
  const std::filesystem::path path = table_path(options.dir, options.variant.rules, options.metric, material);
  Finding found;
  found.result.material = material;
  // Only the leader looks: NFS would remember for a minute that the name was not there.
  if (options.team != nullptr && !options.team->leads()) return found;
  if (std::error_code error; !std::filesystem::exists(path, error)) return found;
  try {
    const TableFile file(path);
    file.require(options.variant, options.metric, material);
    if (scrutiny == Scrutiny::every_chunk) read_every_chunk(file, options);
    found.result.statistics = file.info().statistics;
    found.result.entries = file.layout().entries();
    found.result.file_bytes = std::filesystem::file_size(path);
    found.state = Finding::State::finished;
  } catch (const BadTable& error) {
    found.state = Finding::State::bad;
    found.fault = error.what();
  }
  return found;
}

Plan make_plan(std::span<const Material> materials, const BuildOptions& options) {
  SuccessorMap all;
  for (const Material& material : materials) {
    material.check(options.variant);
    add_with_successors(material.canonical(), options.variant, all);
  }
  Plan plan;
  std::map<Material, std::size_t> places;
  for (const auto& [material, successors] : all) {
    places[material] = plan.size();
    plan.push_back({material, {}, estimate_needs(material, options), examine(material, options, Scrutiny::attributes)});
    for (const Material& successor : successors) plan.back().successors.push_back(places.at(successor));
  }
  for (const Material& material : materials) plan[places.at(material.canonical())].asked_for = true;
  return plan;
}

Needs total_needs(const Plan& plan) {
  Needs total;
  for (const PlannedTable& table : plan) {
    if (table.finished()) continue;
    total.entries += table.needs.entries;
    total.file += table.needs.file;
    total.memory = std::max(total.memory, table.needs.memory);
    total.least_memory = std::max(total.least_memory, table.needs.least_memory);
    total.scratch = std::max(total.scratch, table.needs.scratch);
  }
  return total;
}

std::string shortage(const Plan& plan, const BuildOptions& options) {
  const std::uint64_t least = total_needs(plan).least_memory;
  if (least <= options.memory) return disk_shortage(plan, options);
  const auto neediest = std::ranges::find_if(
      plan, [&](const PlannedTable& table) { return !table.finished() && table.needs.least_memory == least; });
  return fmt::format("{} cannot be built in {} of memory; on {} thread{} it needs at least --memory {}",
                     neediest->material.name(), format_bytes(options.memory), options.threads,
                     options.threads == 1 ? "" : "s", format_budget(least));
}

}  // namespace ducktb
