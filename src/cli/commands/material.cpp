#include "analysis/evaluation.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/output/streams.h"
#include "cli/table_set.h"

namespace ducktb {
namespace {

class MaterialCommand final : public Command {
 public:
  MaterialCommand() : Command("material", "Write an engine's material table, as CSV, TSV or JSON") {}

  void declare(CLI::App& app) override {
    set_.declare(app, "The lines to write, by default one for each table in the folder");
    app.add_option("--sample", sample_, "Positions searched for tactics, for each side (2000)")
        ->transform(number_between(1, 1'000'000));
  }

  int run(const Options& options) override {
    ReportOptions settings;
    settings.sample = sample_;
    settings.threads = options.threads;
    std::vector<MaterialEvaluation> lines;
    for (const Selection& selection : set_.select_or_all(options)) {
      const Tablebase tables(selection.places, selection.options.variant, selection.options.metric,
                             report_cache_bytes(options.memory));
      const std::vector<MaterialEvaluation> more = evaluate_materials(tables, selection.materials, settings);
      lines.insert(lines.end(), more.begin(), more.end());
    }
    write_output(options.format == Format::json ? to_json(lines) + '\n'
                                                : to_delimited(lines, options.format == Format::tsv ? '\t' : ','));
    return exit_done;
  }

 private:
  TableSet set_;
  int sample_ = static_cast<int>(ReportOptions{}.sample);
};

}  // namespace

std::unique_ptr<Command> make_material_command() { return std::make_unique<MaterialCommand>(); }

}  // namespace ducktb
