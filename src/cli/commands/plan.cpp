#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/units.h"
#include "builder/plan/plan.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/commands/build_request.h"
#include "cli/output/build_progress.h"
#include "cli/output/streams.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

std::string_view plan_state(const PlannedTable& table) {
  return table.finished() ? "finished" : table.found.state == Finding::State::bad ? "bad" : "missing";
}

std::string plan_row(std::string_view name, const Needs& needs, std::string_view remark) {
  return fmt::format("{:<8} {:>8} {:>10} {:>12} {:>10} {:>10}  {}\n", name,
                     format_count(static_cast<double>(needs.entries)), format_bytes(needs.memory),
                     format_bytes(needs.least_memory), format_bytes(needs.file), format_bytes(needs.scratch), remark);
}

std::string plan_as_text(const Plan& plan, const BuildOptions& options) {
  std::string text = "table     entries     memory least memory       file    scratch  state\n";
  std::size_t unfinished = 0;
  for (const PlannedTable& table : plan) {
    const bool pages = !table.finished() && table.needs.memory > options.memory;
    const bool fits = table.needs.least_memory <= options.memory;
    text += plan_row(table.material.name(), table.needs,
                     fmt::format("{}{}", plan_state(table),
                                 !pages ? ""
                                 : fits ? ", will page"
                                        : ", too large"));
    unfinished += table.finished() ? 0 : 1;
  }
  return text + plan_row("to build", total_needs(plan),
                         fmt::format("{} of {}, with --threads {} --memory {}", unfinished, plan.size(),
                                     options.threads, format_budget(options.memory)));
}

std::string plan_as_tsv(const Plan& plan) {
  std::string text = "material\tstate\tentries\tmemory\tleast_memory\tfile_bytes\tscratch_bytes\tneeds\n";
  for (const PlannedTable& table : plan) {
    std::string names;
    for (const std::size_t place : table.successors)
      names.append(names.empty() ? "" : ",").append(plan[place].material.name());
    const Needs& needs = table.needs;
    text += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", table.material.name(), plan_state(table), needs.entries,
                        needs.memory, needs.least_memory, needs.file, needs.scratch, names);
  }
  return text;
}

nlohmann::ordered_json needs_as_json(const Needs& needs) {
  return {{"entries", needs.entries},
          {"memory", needs.memory},
          {"least_memory", needs.least_memory},
          {"file_bytes", needs.file},
          {"scratch_bytes", needs.scratch}};
}

std::string plan_as_json(const Plan& plan, const BuildOptions& options, const std::vector<std::string>& obstacles) {
  auto tables = nlohmann::ordered_json::array();
  for (const PlannedTable& table : plan) {
    nlohmann::ordered_json row{{"material", table.material.name()}, {"state", plan_state(table)}};
    row.update(needs_as_json(table.needs));
    row["needs"] = nlohmann::ordered_json::array();
    for (const std::size_t place : table.successors) row["needs"].push_back(plan[place].material.name());
    tables.push_back(std::move(row));
  }
  const nlohmann::ordered_json report{{"rules", name_of(options.variant.rules)},
                                      {"metric", name_of(options.metric)},
                                      {"threads", options.threads},
                                      {"memory_budget", options.memory},
                                      {"tables", tables},
                                      {"total", needs_as_json(total_needs(plan))},
                                      {"obstacles", obstacles}};
  return report.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

// What would make `build` refuse.
std::vector<std::string> plan_obstacles(const Plan& plan, const BuildOptions& options) {
  std::vector<std::string> obstacles;
  for (const PlannedTable& table : plan)
    if (table.found.state == Finding::State::bad && !options.replace_bad) obstacles.push_back(table.found.fault);
  if (std::string lack = shortage(plan, options); !lack.empty()) obstacles.push_back(std::move(lack));
  return obstacles;
}

// Tells estimate_needs how many ranks there will be.
class PlannedTeam final : public Team {
 public:
  explicit PlannedTeam(int ranks) : ranks_(ranks) {}
  int size() const override { return ranks_; }

 private:
  int ranks_;
};

class PlanCommand final : public Command {
 public:
  PlanCommand() : Command("plan", "Say what `build` would do, and the memory and disk that it needs") {}

  void declare(CLI::App& app) override {
    request_.declare(app);
    app.add_option("--ranks", ranks_, "Plan for ducktb-mpi on N ranks; memory is then for each rank")
        ->transform(number_between(1, 1 << 16));
  }

  // An obstacle is no failure: the plan may be meant for another machine.
  int run(const Options& options) override {
    PlannedTeam team(ranks_);
    auto [materials, build] = request_.order(options);
    build.team = &team;
    const Plan plan = make_plan(materials, build);
    const std::vector<std::string> obstacles = plan_obstacles(plan, build);
    write_output(options.format == Format::json  ? plan_as_json(plan, build, obstacles)
                 : options.format == Format::tsv ? plan_as_tsv(plan)
                                                 : plan_as_text(plan, build));
    flush_output();
    for (const std::string& obstacle : obstacles) print_message("`build` would refuse: " + obstacle);
    return exit_done;
  }

 private:
  BuildRequest request_;
  int ranks_ = 1;
};

}  // namespace

std::unique_ptr<Command> make_plan_command() { return std::make_unique<PlanCommand>(); }

}  // namespace ducktb
