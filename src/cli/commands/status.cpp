#include "builder/watch/status.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "builder/plan/plan.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/output/progress_view.h"
#include "cli/output/streams.h"
#include "cli/table_set.h"

namespace ducktb {
namespace {

double percent_done(const TableStatus& table) { return std::floor(1000 * table.fraction) / 10; }

std::string status_remark(const TableStatus& table) {
  if (table.state == TableStatus::State::bad) return "  " + table.fault;
  if (table.state != TableStatus::State::running && table.state != TableStatus::State::saved) return "";
  std::string remark = fmt::format("  {}%", static_cast<int>(percent_done(table)));
  if (table.seconds_left) remark += ", " + time_left_in_words(*table.seconds_left);
  if (table.process != 0) remark += fmt::format(", on {} (process {})", table.host, table.process);
  return remark;
}

std::string status_as_text(const std::vector<TableStatus>& tables) {
  std::string text;
  std::map<TableStatus::State, int> counts;
  for (const TableStatus& table : tables) {
    text += fmt::format("{:<8}  {}{}\n", table.material.name(), name_of(table.state), status_remark(table));
    ++counts[table.state];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [state, count] : counts) parts.push_back(fmt::format("{} {}", count, name_of(state)));
  return text + fmt::format("{}\n", fmt::join(parts, ", "));
}

std::string status_as_tsv(const std::vector<TableStatus>& tables) {
  std::string text = "material\tstate\tpercent\thost\tprocess\tseconds_left\n";
  for (const TableStatus& table : tables)
    text += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", table.material.name(), name_of(table.state), percent_done(table),
                        table.host, table.process != 0 ? std::to_string(table.process) : "",
                        table.seconds_left ? fmt::format("{:.0f}", *table.seconds_left) : "");
  return text;
}

std::string status_as_json(const std::vector<TableStatus>& tables) {
  auto rows = nlohmann::ordered_json::array();
  for (const TableStatus& table : tables) {
    nlohmann::ordered_json row{
        {"material", table.material.name()}, {"state", name_of(table.state)}, {"percent", percent_done(table)}};
    if (table.process != 0) row.update({{"host", table.host}, {"process", table.process}});
    if (table.seconds_left) row["seconds_left"] = std::round(*table.seconds_left);
    if (!table.fault.empty()) row["fault"] = table.fault;
    rows.push_back(std::move(row));
  }
  return json_text(nlohmann::ordered_json{{"tables", rows}}, 2);
}

class StatusCommand final : public Command {
 public:
  StatusCommand() : Command("status", "Show which tables of a set are finished, running, saved or missing") {}

  void declare(CLI::App& app) override {
    set_.declare(app, "The tables, and all that they need (default: those begun in the folder)");
    app.add_option("--scratch", scratch_, "Look for saved work there too")->transform(some_path("DIR"));
  }

  int run(const Options& options) override {
    const Selection selection = set_.empty() ? Selection{options, {}, {}, {}} : set_.select_one(options);
    BuildOptions build = selection.options.build_options();
    build.scratch = scratch_;
    const std::vector<Material> materials =
        set_.empty() ? set_.within_max_pawns(materials_begun(build)) : selection.materials;
    if (materials.empty()) options.report_no_tables();
    std::vector<TableStatus> tables;
    for (const Material& material : in_build_order(materials, build)) tables.push_back(status_of(material, build));
    write_output(options.format == Format::json  ? status_as_json(tables)
                 : options.format == Format::tsv ? status_as_tsv(tables)
                                                 : status_as_text(tables));
    return exit_done;
  }

 private:
  TableSet set_;
  std::filesystem::path scratch_;
};

}  // namespace

std::unique_ptr<Command> make_status_command() { return std::make_unique<StatusCommand>(); }

}  // namespace ducktb
