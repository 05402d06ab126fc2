// Replays a trace on more cores than the machine has. scripts/simulate-cores compiles and runs it.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "base/units.h"
#include "replay/machine.h"
#include "replay/reshape.h"

namespace ducktb::replay {
namespace {

struct Request {
  std::filesystem::path trace;
  std::filesystem::path baseline;
  std::vector<int> cores{16, 64, 256};
  double barrier_us = 10;
  std::uint64_t mebibytes_a_core = 1024;
  bool lists_tables = false;
};

Stretches phase_of(const Stretches& table, std::string_view phase) {
  Stretches chosen;
  std::ranges::copy_if(table, std::back_inserter(chosen), [&](const Stretch& each) { return each.phase == phase; });
  return chosen;
}

class Report {
 public:
  explicit Report(const Request& request) : request_(request), traced_(request.trace) {
    if (!request.baseline.empty()) baseline_.emplace(request.baseline);
    if (!std::ranges::equal(traced_.plan, baseline().plan, {}, &PlannedTable::material, &PlannedTable::material))
      throw Error("the two traces have different tables: record both from a build's start");
  }

  void print() {
    fmt::print("Simulated time and efficiency\n{:12}{:>10}{:>10}", "phase", "1 core", "serial");
    for (const int cores : request_.cores) fmt::print("{:>11} cores", cores);
    fmt::print("\n");
    const Stretches& last = traced_.tables.back();
    const Plan alone{{traced_.plan.back().material, {}, traced_.plan.back().needs, {}}};
    for (const Phase phase : {Phase::set_up, Phase::solving, Phase::compressing, Phase::writing})
      if (const Stretches own = phase_of(last, title_of(phase)); !own.empty())
        print_row(title_of(phase), alone, {own}, 0, work_of(phase_of(baseline().tables.back(), title_of(phase))));
    print_row(alone[0].material.name(), alone, {last}, 0, work_of(baseline().tables.back()));
    if (traced_.plan.size() == 1) return;
    double work = baseline().start;
    for (const Stretches& table : baseline().tables) work += work_of(table);
    print_row(fmt::format("{} tables", traced_.plan.size()), traced_.plan, traced_.tables, traced_.start, work);
    fmt::print("{}", details_);
  }

 private:
  const TracedBuild& baseline() const { return baseline_ ? *baseline_ : traced_; }

  void print_row(std::string_view title, const Plan& plan, const std::vector<Stretches>& tables, double start,
                 double work) {
    double serial = start;
    for (const Stretches& table : tables)
      for (const Stretch& stretch : table) serial += stretch.serial;
    fmt::print("{:12}{:8.2f} s{:8.3f} s", title, work / 1e9, serial / 1e9);
    for (const int cores : request_.cores) {
      const double time = start + play(plan, tables, cores);
      fmt::print("{:9.3f} s {:4.0f}%", time / 1e9, 100 * work / time / cores);
    }
    fmt::print("\n");
  }

  double play(const Plan& plan, const std::vector<Stretches>& tables, int cores) {
    Team one_process;
    BuildOptions options = traced_.options;
    options.threads = cores;
    options.memory = cores * request_.mebibytes_a_core * mebibyte;
    options.team = &one_process;
    const Reshaper reshaper(traced_.options.threads, cores);
    std::vector<Stretches> shaped;
    shaped.reserve(tables.size());
    for (const Stretches& table : tables) shaped.push_back(reshaper.reshape(table));
    Machine machine(plan, shaped, options, request_.barrier_us * 1000);
    const double time = machine.run();
    if (plan.size() == 1) return time;
    details_ += fmt::format("On {} cores, up to {} run side by side.\n", cores, machine.most_side_by_side());
    for (std::size_t place = 0; request_.lists_tables && place < plan.size(); ++place)
      details_ += fmt::format("  {:10}{:8.2f} s of work, from {:.3f} to {:.3f} s\n", plan[place].material.name(),
                              work_of(tables[place]) / 1e9, machine.span_of(place).began / 1e9,
                              machine.span_of(place).ended / 1e9);
    return time;
  }

  const Request& request_;
  TracedBuild traced_;
  std::optional<TracedBuild> baseline_;
  std::string details_;
};

int simulate_cores(int count, char** words) {
  CLI::App app(
      "Replays a trace from `ducktb build --trace FILE` on more cores: the last table alone, and then the whole set.\n"
      "This is a simulation. Each task takes as long as it did, so it assumes that memory and the disk keep up.",
      "simulate-cores");
  Request request;
  app.option_defaults()->always_capture_default();
  app.add_option("trace", request.trace)->required();
  app.add_option("--cores", request.cores)->check(CLI::Range(1, 1 << 16));
  app.add_option("--barrier-us", request.barrier_us, "What starting and ending a loop costs")
      ->check(CLI::NonNegativeNumber);
  app.add_option("--mib-a-core", request.mebibytes_a_core, "The memory for tables")->check(CLI::Range(1, 1 << 20));
  app.add_option("--baseline", request.baseline, "A trace with one thread, whose times then count as 100%");
  app.add_flag("--tables", request.lists_tables, "Say when each table runs");
  CLI11_PARSE(app, count, words);
  Report(request).print();
  return 0;
}

}  // namespace
}  // namespace ducktb::replay

int main(int count, char** words) {
  try {
    return ducktb::replay::simulate_cores(count, words);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "simulate-cores: %s\n", error.what());
    return 1;
  }
}
