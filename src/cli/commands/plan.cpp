#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/units.h"
#include "builder/plan/cost.h"
#include "builder/plan/shortage.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/commands/build_request.h"
#include "cli/output/streams.h"
#include "io/table_paths.h"

namespace ducktb {
namespace {

std::string_view plan_state(const PlannedTable& table) {
  if (table.found.unpacked) return "unpacked";
  return table.finished() ? "finished" : table.found.state == Finding::State::bad ? "bad" : "missing";
}

// A plan, and what it would cost here.
struct Estimate {
  Plan plan;
  BuildOptions options;
  double slowness = 1;
  Shortage shortage;
  std::vector<std::string> obstacles;  // all that would make `build` fail

  Cost cost(const PlannedTable& table) const { return table_cost(table, options, slowness); }
  Cost total() const { return total_cost(plan, options, slowness); }
  Needs needs() const {
    Needs needs = total_needs(plan);
    needs.scratch = peak_scratch_bytes(plan, options);
    return needs;
  }
  std::uint64_t peak_disk() const { return peak_file_bytes(plan, options) + needs().scratch; }
};

std::string plan_row(std::string_view name, const Needs& needs, const Cost& cost, std::string_view remark) {
  return fmt::format("{:<8} {:>8} {:>10} {:>12} {:>10} {:>10} {:>13}  {}\n", name,
                     format_count(static_cast<double>(needs.entries)), format_bytes(needs.memory),
                     format_bytes(needs.least_memory), format_bytes(cost.file_bytes), format_bytes(needs.scratch),
                     format_seconds(cost.core_seconds), remark);
}

std::string plan_as_text(const Estimate& estimate) {
  const BuildOptions& options = estimate.options;
  std::string text = "table     entries     memory least memory       file    scratch     core time  state\n";
  std::size_t unfinished = 0;
  for (const PlannedTable& table : estimate.plan) {
    std::string remark(plan_state(table));
    if (!table.finished() && table.needs.memory > options.memory)
      remark += table.needs.least_memory <= options.memory ? ", will page" : ", too large";
    text += plan_row(table.material.name(), table.needs, estimate.cost(table), remark);
    unfinished += table.has_work_left() ? 1 : 0;
  }
  text += plan_row("to build", estimate.needs(), estimate.total(),
                   fmt::format("{} of {}", unfinished, estimate.plan.size()));
  if (unfinished == 0) return text;
  return text + fmt::format("About {} of wall time and {} of disk, with --threads {} --memory {}\n",
                            format_seconds(estimate.total().wall_seconds), format_bytes(estimate.peak_disk()),
                            options.threads, format_budget(options.memory));
}

std::string plan_as_tsv(const Estimate& estimate) {
  const Plan& plan = estimate.plan;
  std::string text = "material\tstate\tentries\tmemory\tleast_memory\tfile_bytes\tscratch_bytes\tneeds\n";
  for (const PlannedTable& table : plan) {
    std::string names;
    for (const std::size_t place : table.successors)
      names.append(names.empty() ? "" : ",").append(plan[place].material.name());
    const Needs& needs = table.needs;
    text += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", table.material.name(), plan_state(table), needs.entries,
                        needs.memory, needs.least_memory, estimate.cost(table).file_bytes, needs.scratch, names);
  }
  return text;
}

nlohmann::ordered_json needs_as_json(const Needs& needs, const Cost& cost) {
  return {{"entries", needs.entries},         {"memory", needs.memory},         {"least_memory", needs.least_memory},
          {"file_bytes", cost.file_bytes},    {"scratch_bytes", needs.scratch}, {"core_seconds", cost.core_seconds},
          {"wall_seconds", cost.wall_seconds}};
}

// The table as a job of its own, with only the threads that it keeps busy.
nlohmann::ordered_json job_as_json(PlannedTable table, const Estimate& estimate) {
  BuildOptions own = estimate.options;
  own.threads = busy_threads(table.needs, own.threads, own.team->size());
  if (own.threads != estimate.options.threads) table.needs = estimate_needs(table.material, own);
  return {{"threads", own.threads},
          {"memory", std::min(table.needs.memory, own.memory)},
          {"wall_seconds", table_cost(table, own, estimate.slowness).wall_seconds}};
}

std::string plan_as_json(const Estimate& estimate) {
  using Json = nlohmann::ordered_json;
  auto tables = Json::array();
  for (const PlannedTable& table : estimate.plan) {
    Json row{{"material", table.material.name()}, {"state", plan_state(table)}};
    row.update(needs_as_json(table.needs, estimate.cost(table)));
    row["job"] = job_as_json(table, estimate);
    row["needs"] = Json::array();
    for (const std::size_t place : table.successors) row["needs"].push_back(estimate.plan[place].material.name());
    tables.push_back(std::move(row));
  }
  const BuildOptions& options = estimate.options;
  const Shortage& lack = estimate.shortage;
  const auto resolved = [](const std::filesystem::path& path) { return weakly_canonical(absolute(path)).string(); };
  Json report{{"rules", name_of(options.variant.rules)},
              {"metric", name_of(options.metric)},
              {"dir", resolved(options.dir)},
              {"folder", resolved(table_folder(options.dir, options.variant.rules))},
              {"threads", options.threads},
              {"memory_budget", options.memory},
              {"tables", tables},
              {"total", needs_as_json(estimate.needs(), estimate.total())},
              {"obstacles", estimate.obstacles},
              {"shortage", lack.of.empty() ? Json::object() : Json{{"of", lack.of}, {"message", lack.message}}}};
  report["total"]["peak_disk_bytes"] = estimate.peak_disk();
  return json_text(report, 2);
}

Estimate make_estimate(std::span<const Material> materials, const BuildOptions& options, bool with_times) {
  Estimate estimate{make_plan(materials, options), options, 1, {}, {}};
  for (const PlannedTable& table : estimate.plan)
    if (table.found.state == Finding::State::bad && !options.replace_bad)
      estimate.obstacles.push_back(table.found.fault);
  estimate.shortage = find_shortage(estimate.plan, options, free_disk_for(options));
  if (!estimate.shortage.of.empty()) estimate.obstacles.push_back(estimate.shortage.message);
  try {
    if (with_times) estimate.slowness = measure_machine(estimate.plan);
  } catch (const Error& error) {
    print_message(fmt::format("the times are a typical machine's, as this one cannot be measured: {}", error.what()));
  }
  return estimate;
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
  PlanCommand() : Command("plan", "Say what `build` would do, and the time, memory and disk that it needs") {}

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
    const Estimate estimate = make_estimate(materials, build, options.format != Format::tsv);
    write_output(options.format == Format::json  ? plan_as_json(estimate)
                 : options.format == Format::tsv ? plan_as_tsv(estimate)
                                                 : plan_as_text(estimate));
    flush_output();
    for (const std::string& obstacle : estimate.obstacles) print_message("`build` would refuse: " + obstacle);
    return exit_done;
  }

 private:
  BuildRequest request_;
  int ranks_ = 1;
};

}  // namespace

std::unique_ptr<Command> make_plan_command() { return std::make_unique<PlanCommand>(); }

}  // namespace ducktb
