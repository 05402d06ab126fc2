#include "builder/builder.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/units.h"
#include "builder/plan/shortage.h"
#include "builder/schedule.h"
#include "builder/store/saved_work.h"
#include "io/table_file.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

constexpr int most_men_always_checked = 4;

// Reads the finished tables through, but for those that the build will read, and so check, anyway. Large ones
// that were not asked for cannot change its result, and reading them could take far longer than the build.
void scrutinise(Plan& plan, const BuildOptions& options) {
  std::vector<bool> will_be_read(plan.size());
  for (const PlannedTable& table : plan)
    for (const std::size_t successor : table.successors)
      if (!table.finished() && !options.replace_bad) will_be_read[successor] = true;
  for (std::size_t place = 0; place < plan.size(); ++place) {
    PlannedTable& table = plan[place];
    const bool matters = table.asked_for || options.replace_bad || table.material.men() <= most_men_always_checked;
    if (table.finished() && matters && !will_be_read[place])
      table.found = examine(table.material, options, Scrutiny::every_chunk);
  }
}

// A build that was killed just after it named its table has left its lock and its saved work.
void sweep_up_after(const Material& finished, const BuildOptions& options) {
  const std::filesystem::path table = table_path(options.dir, options.variant.rules, options.metric, finished);
  if (!FileLock::may_be_left_over(table)) return;
  const auto lock = FileLock::try_take(table);
  if (!lock || SavedWork(finished, options).holds_other_work()) return;
  std::error_code ignored;
  std::filesystem::remove_all(work_folder(finished, options), ignored);
}

// A budget beyond the machine would end in a kill, where a smaller one ends in paging.
void fit_budget_to_machine(const Plan& plan, BuildOptions& options) {
  const Resources resources = find_resources();
  const int ranks = options.team->ranks_on_node();
  if (options.memory <= resources.memory_limit / ranks) return;
  options.memory = resources.default_budget() / ranks;
  if (total_needs(plan).memory > options.memory)
    options.observer->on_note(fmt::format("this machine allows only {} of memory, so the budget is {}{}",
                                          format_bytes(resources.memory_limit), format_bytes(options.memory),
                                          ranks > 1 ? " for each rank" : ""));
}

// Throws unless the plan can be carried out.
void prepare(Plan& plan, const BuildOptions& options) {
  scrutinise(plan, options);
  for (const PlannedTable& table : plan)
    if (table.finished()) sweep_up_after(table.material, options);
  const auto is_to_be_built = [&](const PlannedTable& table) {
    return table.found.state == Finding::State::missing || (!table.finished() && options.replace_bad);
  };
  if (std::ranges::none_of(plan, is_to_be_built)) return;
  if (const Shortage lack = find_shortage(plan, options, free_disk_for(options)); !lack.of.empty())
    throw Error(lack.message);
  // All before any is begun, since a new DIR/RULES moves every table's place, and so its lock.
  for (const PlannedTable& table : plan)
    if (is_to_be_built(table))
      make_folder(table_path(options.dir, options.variant.rules, options.metric, table.material).parent_path());
  if (!options.scratch.empty()) make_folder(options.scratch);
}

}  // namespace

std::vector<BuildResult> build_tables(std::span<const Material> materials, const BuildOptions& options) {
  BuildObserver silent;
  Team one_process;
  BuildOptions own = settled(options);
  if (own.observer == nullptr) own.observer = &silent;
  if (own.team == nullptr) own.team = &one_process;
  Team& team = *own.team;

  Plan plan;
  run_on_threads(own.threads, [&] {
    plan = make_plan(materials, own);
    fit_budget_to_machine(plan, own);
    // All ranks keep to the least of their budgets, so that they decide alike.
    own.memory = -team.maxima({-static_cast<std::int64_t>(own.memory)})[0];
    for (PlannedTable& table : plan) table.needs = estimate_needs(table.material, own);
    if (team.leads()) prepare(plan, own);
    if (team.leads()) own.observer->on_plan(plan);
    Schedule schedule(plan, own);
    if (team.size() == 1)
      schedule.run_alone();
    else
      schedule.run_in_team();
  });

  std::vector<BuildResult> results;
  for (PlannedTable& table : plan) results.push_back(std::move(table.found.result));
  return results;
}

}  // namespace ducktb
