#include <fmt/format.h>

#include "analysis/evaluation.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/output/streams.h"

namespace ducktb {
namespace {

class MaterialCommand final : public Command {
 public:
  MaterialCommand() : Command("material", "Write an engine's material table, as CSV, TSV or JSON") {}

  void declare(CLI::App& app) override {
    app.add_option("MATERIAL", names_, "The lines to write; without any, one for each table in the folder");
    app.add_option("--sample", sample_, "Positions searched for tactics, for each side (2000)")
        ->transform(number_between(1, 1'000'000));
  }

  int run(const Options& options) override {
    const Tablebase tables({options.dir}, options.variant_with_table_pieces(), options.metric, options.cache_bytes());
    const std::vector<Material> materials =
        names_.empty() ? tables.materials() : parse_materials(tables.variant(), names_);
    if (materials.empty()) {
      const std::string_view rules = name_of(options.variant.rules);
      throw MissingTable(
          fmt::format("{} has no {} tables for {} rules: make some with `ducktb build --men 3 --rules {}`",
                      options.dir.string(), name_of(options.metric), rules, rules));
    }
    ReportOptions settings;
    settings.sample = sample_;
    settings.threads = options.threads;
    const std::vector<MaterialEvaluation> lines = evaluate_materials(tables, materials, settings);
    write_output(options.format == Format::json ? to_json(lines) + '\n'
                                                : to_delimited(lines, options.format == Format::tsv ? '\t' : ','));
    return exit_done;
  }

 private:
  std::vector<std::string> names_;
  int sample_ = static_cast<int>(ReportOptions{}.sample);
};

}  // namespace

std::unique_ptr<Command> make_material_command() { return std::make_unique<MaterialCommand>(); }

}  // namespace ducktb
