#include <fmt/format.h>
#include <sys/resource.h>

#include <nlohmann/json.hpp>

#include "base/units.h"
#include "builder/builder.h"
#include "cli/commands.h"
#include "cli/commands/build_request.h"
#include "cli/output/build_progress.h"
#include "cli/output/streams.h"
#include "cli/stop_signals.h"
#include "platform/resources.h"
#include "platform/system_memory.h"

namespace ducktb {
namespace {

// Many tables side by side, or many ranks' journals, pass the usual soft limit of 1,024.
void allow_many_open_files() {
  rlimit files{};
  if (::getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
}

int longest_win_of(const BuildResult& result) {
  return std::max(result.statistics[white].longest_win, result.statistics[black].longest_win);
}

std::string build_results_as_text(std::span<const BuildResult> results) {
  std::string text;
  for (const BuildResult& result : results) {
    const int plies = longest_win_of(result);
    const std::string win =
        plies == 0 ? "no win" : fmt::format("longest win {:>3} {}", plies, plies == 1 ? "ply" : "plies");
    text += fmt::format("{:<8}  {:<22}  {:>13}  {:>9}\n", result.material.name(), win,
                        result.built ? format_seconds(total_seconds(result)) : "already there",
                        format_bytes(result.file_bytes));
  }
  return text;
}

std::string build_results_as_tsv(std::span<const BuildResult> results) {
  std::string text = "material\tbuilt\tlongest_win\tseconds\tentries\tfile_bytes\tpaged_bytes\n";
  for (const BuildResult& result : results)
    text +=
        fmt::format("{}\t{}\t{}\t{:.3f}\t{}\t{}\t{}\n", result.material.name(), result.built, longest_win_of(result),
                    total_seconds(result), result.entries, result.file_bytes, result.paged_bytes);
  return text;
}

std::string build_results_as_json(std::span<const BuildResult> results, const BuildOptions& options) {
  auto tables = nlohmann::ordered_json::array();
  for (const BuildResult& result : results) {
    const auto [set_up, solving, compressing, writing] = result.phase_seconds;
    tables.push_back(
        {{"material", result.material.name()},
         {"built", result.built},
         {"longest_win", longest_win_of(result)},
         {"seconds", total_seconds(result)},
         {"entries", result.entries},
         {"file_bytes", result.file_bytes},
         {"paged_bytes", result.paged_bytes},
         {"phase_seconds",
          {{"set_up", set_up}, {"solving", solving}, {"compressing", compressing}, {"writing", writing}}}});
  }
  const nlohmann::ordered_json report{
      {"rules", name_of(options.variant.rules)}, {"metric", name_of(options.metric)},    {"threads", options.threads},
      {"memory_budget", options.memory},         {"peak_memory", peak_resident_bytes()}, {"tables", tables}};
  return json_text(report, 2);
}

class BuildCommand final : public Command {
 public:
  explicit BuildCommand(Team* team) : Command("build", "Build tables, and all that they need"), team_(team) {}

  void declare(CLI::App& app) override { request_.declare(app); }

  int run(const Options& options) override {
    auto [materials, build] = request_.order(options);
    build.stop = &stop_on_signals();
    build.team = team_;
    allow_many_open_files();
    keep_free_memory(build.memory, build.threads);
    if (team_ != nullptr && !team_->leads()) {
      build_tables(materials, build);
      return exit_done;
    }
    const std::vector<BuildResult> results = build_with_progress(materials, build, request_.progress());
    write_output(options.format == Format::json  ? build_results_as_json(results, build)
                 : options.format == Format::tsv ? build_results_as_tsv(results)
                                                 : build_results_as_text(results));
    return exit_done;
  }

 private:
  BuildRequest request_;
  Team* team_;
};

}  // namespace

std::unique_ptr<Command> make_build_command(Team* team) { return std::make_unique<BuildCommand>(team); }

}  // namespace ducktb
