#include "builder/plan/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "builder/output/packing.h"
#include "io/table_file.h"
#include "io/table_paths.h"
#include "platform/parallel.h"

namespace ducktb {
namespace {

using SuccessorMap = std::map<Material, std::vector<Material>, BuildOrder>;

// A capture or a promotion resets the count, so a dtz table needs only the results of its smaller tables.
bool results_stand_in(const Material& material, BuildOptions options) {
  if (options.metric != Metric::dtz || options.compression == Compression::packed) return false;
  bool stand_in = false;
  if (examine(material, options, Scrutiny::attributes).state == Finding::State::missing) {
    options.metric = Metric::wdl;
    stand_in = examine(material, options, Scrutiny::attributes).state == Finding::State::finished;
  }
  return options.team != nullptr ? options.team->any(stand_in) : stand_in;
}

SuccessorMap with_successors(std::span<const Material> materials, const BuildOptions& options) {
  std::vector<Material> open;
  std::map<Material, bool> needed;
  for (const Material& material : materials) {
    material.check(options.variant);
    if (needed.emplace(material.canonical(), true).second) open.push_back(material.canonical());
  }
  SuccessorMap all;
  while (!open.empty()) {
    const Material material = open.back();
    open.pop_back();
    std::vector<Material>& successors = all[material];
    for (const Material& successor : material.successors(options.variant)) {
      const auto [known, is_new] = needed.try_emplace(successor);
      if (is_new) known->second = !results_stand_in(successor, options);
      if (is_new && known->second) open.push_back(successor);
      if (known->second) successors.push_back(successor);
    }
  }
  return all;
}

void read_every_chunk(const TableFile& file, const BuildOptions& options) {
  // Ranks stop only together, and this is the leader's work alone.
  const bool may_stop = options.stop != nullptr && (options.team == nullptr || options.team->size() == 1);
  parallel_for(file.layout().chunks(), [&](std::size_t chunk) {
    if (may_stop && *options.stop) throw Stopped(fmt::format("stopped while checking {}", file.path().string()));
    file.check_chunk(chunk);
  });
}

}  // namespace

Finding examine(const Material& material, const BuildOptions& options, Scrutiny scrutiny) {
  Finding found;
  found.result.material = material;
  // NFS remembers for a minute that a name was not there, so only the leader looks.
  if (options.team != nullptr && !options.team->leads()) return found;
  await_table(options.dir, options.variant.rules, options.metric, material);
  const auto path = find_table(options.dir, options.variant.rules, options.metric, material);
  if (std::error_code error; !path || !std::filesystem::exists(*path, error)) return found;
  try {
    const TableFile file(*path);
    file.require(options.variant, options.metric, material);
    if (scrutiny == Scrutiny::every_chunk) read_every_chunk(file, options);
    found.result.statistics = file.info().statistics;
    found.result.entries = file.layout().entries();
    found.result.file_bytes = std::filesystem::file_size(*path);
    found.state = Finding::State::finished;
    found.unpacked = leaves_packed(options) && has_dense_file(material, options);
  } catch (const BadTable& error) {
    found.state = Finding::State::bad;
    found.fault = error.what();
  }
  return found;
}

std::vector<Material> in_build_order(std::span<const Material> materials, const BuildOptions& options) {
  std::vector<Material> order;
  for (const auto& [material, successors] : with_successors(materials, options)) order.push_back(material);
  return order;
}

Plan make_plan(std::span<const Material> materials, const BuildOptions& options) {
  Plan plan;
  std::map<Material, std::size_t> places;
  for (const auto& [material, successors] : with_successors(materials, options)) {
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

int busy_threads(const Needs& needs, int most, int ranks) {
  constexpr std::uint64_t entries_per_busy_thread = 16 << 20;
  return static_cast<int>(std::clamp<std::uint64_t>(needs.entries / ranks / entries_per_busy_thread, 1, most));
}

}  // namespace ducktb
