#include <fmt/format.h>

#include <optional>
#include <utility>

#include "analysis/report.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/output/streams.h"
#include "cli/table_set.h"

namespace ducktb {
namespace {

class StatsCommand final : public Command {
 public:
  StatsCommand() : Command("stats", "Show a table's counts, longest wins, histograms and verdict") {}

  void declare(CLI::App& app) override {
    set_.declare(app, "The tables, with White the side typed first");
    app.add_option("--sample", sample_, "Positions searched for tactics, for each side (2000)")
        ->transform(number_between(1, 1'000'000));
    app.add_option("--seed", seed_, "Chooses the sample and the examples (1)")
        ->transform(number_between(0, 1'000'000'000));
    app.add_option("--examples", examples_, "Zugzwangs and fortresses to list, at most (4)")
        ->transform(number_between(0, 1000));
    app.add_option("--read", read_percent_,
                   "Percent of the table read for examples and splits (all, unless it is large)")
        ->transform(number_between(0, 100));
  }

  int run(const Options& options) override {
    const std::vector<Selection> selections = set_.select(options);
    // A missing table is reported before any output.
    for (const Selection& selection : selections) {
      const Tablebase tables(selection.places, selection.options.variant, selection.options.metric, 0);
      for (const Material& material : selection.materials) tables.table(material);
    }
    if (options.format == Format::tsv)
      write_output(
          "material\tside\twins\tdraws\tlosses\tlongest_win\tlongest_loss\texceptions\tsum_score\tsum_second\t"
          "longest_win_fen\tchecksum\n");
    for (const Selection& selection : selections) {
      const Tablebase tables(selection.places, selection.options.variant, selection.options.metric,
                             report_cache_bytes(options.memory));
      if (options.format == Format::tsv)
        write_rows(tables, selection.materials);
      else
        write_reports(tables, selection.materials, options);
    }
    return exit_done;
  }

 private:
  void write_reports(const Tablebase& tables, const std::vector<Material>& materials, const Options& options) {
    const ReportOptions settings{static_cast<std::uint64_t>(sample_), static_cast<std::uint64_t>(seed_),
                                 static_cast<std::size_t>(examples_), options.threads, read_percent_};
    for (const Material& material : materials) {
      const TableReport report = make_report(tables, material, settings);
      if (options.format == Format::text && std::exchange(reported_, true)) write_output("\n");
      write_output(options.format == Format::json ? to_json(report) + '\n' : to_text(report));
      flush_output();
    }
  }

  static void write_rows(const Tablebase& tables, const std::vector<Material>& materials) {
    for (const Material& material : materials) {
      const Statistics statistics = stored_statistics(tables, material);
      for (const Color color : {white, black}) {
        const SideStatistics& side = statistics[color];
        write_output(fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{:016x}\n", material.name(),
                                 color == white ? 'w' : 'b', side.wins, side.draws, side.losses, side.longest_win,
                                 side.longest_loss, side.exceptions, side.sum_score, side.sum_second,
                                 side.longest_win_fen, tables.table(material).info().checksum));
      }
    }
  }

  TableSet set_;
  bool reported_ = false;
  int sample_ = static_cast<int>(ReportOptions{}.sample);
  int seed_ = static_cast<int>(ReportOptions{}.seed);
  int examples_ = static_cast<int>(ReportOptions{}.examples);
  std::optional<int> read_percent_;
};

}  // namespace

std::unique_ptr<Command> make_stats_command() { return std::make_unique<StatsCommand>(); }

}  // namespace ducktb
