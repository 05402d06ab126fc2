#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/output/streams.h"
#include "cli/table_set.h"
#include "probe/tablebase.h"

namespace ducktb {
namespace {

// By men and name.
using ManifestTables = std::map<std::pair<int, std::string>, TableInfo>;

ManifestTables tables_for_manifest(const std::vector<Selection>& selections) {
  ManifestTables found;
  const Options& first = selections.front().options;
  for (const Selection& selection : selections) {
    const Options& options = selection.options;
    if (options.metric != first.metric || options.variant.rules != first.variant.rules)
      throw InputError("a manifest is for one rule set and one metric; make one for each");
    const Tablebase tables(selection.places, options.variant, options.metric, 0);
    for (const Material& material : selection.canonical_materials()) {
      const TableInfo info = tables.table(material).info();
      if (found.try_emplace({material.men(), material.name()}, info).first->second.checksum != info.checksum)
        throw InputError(fmt::format("two different tables are named {}; leave one out", material.name()));
    }
  }
  return found;
}

class ManifestCommand final : public Command {
 public:
  ManifestCommand() : Command("manifest", "List the checksums of a set of tables, for `verify --manifest`") {}

  void declare(CLI::App& app) override { set_.declare(app, "The tables (default: all in the folder)"); }

  int run(const Options& options) override {
    std::string text = "material\tchecksum\tlongest_win_w\tlongest_win_b\n";
    auto rows = nlohmann::ordered_json::array();
    for (const auto& [order, info] : tables_for_manifest(set_.select_or_all(options))) {
      const int for_white = info.statistics[white].longest_win;
      const int for_black = info.statistics[black].longest_win;
      text += fmt::format("{}\t{}\t{}\t{}\n", info.material.name(), checksum_text(info.checksum), for_white, for_black);
      rows.push_back({{"material", info.material.name()},
                      {"checksum", checksum_text(info.checksum)},
                      {"longest_win_w", for_white},
                      {"longest_win_b", for_black}});
    }
    write_output(options.format == Format::json ? json_text(nlohmann::ordered_json{{"tables", rows}}, 2) : text);
    return exit_done;
  }

 private:
  TableSet set_;
};

}  // namespace

std::unique_ptr<Command> make_manifest_command() { return std::make_unique<ManifestCommand>(); }

}  // namespace ducktb
