#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/line_reader.h"
#include "base/text.h"
#include "builder/plan/cure.h"
#include "chess/fen.h"
#include "chess/fen_fields.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/input/batch_line.h"
#include "cli/output/build_progress.h"
#include "cli/output/probe_report.h"
#include "cli/output/streams.h"
#include "probe/live_tables.h"

namespace ducktb {
namespace {

constexpr std::size_t longest_echo = 200;
// With more, a dtz table takes too long to be built unasked.
constexpr int most_men_to_settle = 4;

// chess.com may give each row of a FEN4 a line of its own.
void join_fen4_rows(LineReader::Line& line, LineReader& reader) {
  while (!line.too_long && starts_long_fen4(line.text)) {
    const std::optional<LineReader::Line> more = reader.next();
    if (!more) return;
    line.text += more->text;
    line.too_long = line.text.size() > max_fen_length;
  }
}

class Prober {
 public:
  Prober(const Options& options, ProbeRequest request, bool may_build)
      : options_(options),
        request_(std::move(request)),
        may_build_(may_build),
        tables_({options.dir}, options.variant.pieces, options.cache_bytes(), options.metric) {}

  void probe_one(std::string_view fen) {
    const ProbeReport report = report_on(fen);
    print(report);
    if (report.line && report.score.is_draw()) print_message("The position is a draw, so there is no line to show.");
  }

  // False if a line was bad.
  bool probe_batch() {
    if (::isatty(STDIN_FILENO) != 0) print_message("Type one FEN a line; Ctrl-D ends.");
    LineReader reader("-", max_fen_length, flush_output);
    bool answered = false;
    bool all_good = true;
    while (std::optional<LineReader::Line> line = reader.next()) {
      if (holds_no_position(line->text) || (!answered && is_header(line->text))) continue;
      join_fen4_rows(*line, reader);
      const std::optional<ProbeReport> report = report_on_line(*line);
      if (report) print(*report);
      answered |= report.has_value();
      all_good &= report.has_value();
    }
    if (all_good && !answered) print_message("There was no position on standard input.");
    return all_good;
  }

 private:
  ProbeReport report_on(std::string_view fen) {
    const TablesAtHand& tables = tables_.current(options_.variant.rules);
    const Position position = parse_fen(tables.variant(), fen_in_line(fen));
    if (position.has_both_kings()) Material::of(position).check(tables.variant());
    ProbeReport report = report_by_own_metric(tables, position);
    if (!may_build_ || !is_maybe(report.rating.category) || position.size > most_men_to_settle) return report;
    return report_after_building(position, Metric::dtz);
  }

  ProbeReport report_by_own_metric(const TablesAtHand& tables, const Position& position) {
    try {
      return make_probe_report(tables, position, request_);
    } catch (const MissingTable&) {
      if (!may_build_) throw;
    }
    return report_after_building(position, options_.metric);
  }

  ProbeReport report_after_building(const Position& position, Metric metric) {
    flush_output();
    BuildOptions options = options_.build_options();
    options.metric = metric;
    const Material material = Material::of(position).canonical();
    build_with_progress({&material, 1}, options);
    return make_probe_report(tables_.current(options_.variant.rules), position, request_);
  }

  std::optional<ProbeReport> report_on_line(const LineReader::Line& line) {
    try {
      if (line.too_long) throw InputError(fmt::format("the line is longer than {} bytes", max_fen_length));
      return report_on(line.text);
    } catch (const Stopped&) {
      throw;
    } catch (const Error& error) {
      print_error(line, with_cure(error));
      return std::nullopt;
    }
  }

  void print(const ProbeReport& report) const {
    if (options_.format == Format::text) write_output(probe_text(report));
    if (options_.format == Format::tsv) write_output(probe_tsv(report));
    if (options_.format == Format::json) write_output(probe_json(report));
    if (!report.passes_fifty_moves) return;
    flush_output();
    print_message(fmt::format("Warning: from {} the best line passes the 50-move limit; --metric dtz heeds that rule.",
                              to_fen(report.position)));
  }

  void print_error(const LineReader::Line& line, std::string_view reason) const {
    const std::string echo = printable(trimmed(line.text), longest_echo);
    if (options_.format == Format::text)
      write_output(fmt::format("{}  Error in line {}: {}\n", echo, line.number, reason));
    if (options_.format == Format::tsv) write_output(fmt::format("{}\terror\t{}\n", echo, reason));
    if (options_.format == Format::json) write_output(probe_error_json(echo, line.number, reason));
  }

  const Options& options_;
  ProbeRequest request_;
  bool may_build_;
  LiveTables tables_;
};

class ProbeCommand final : public Command {
 public:
  ProbeCommand() : Command("probe", "Give a position's value and best move") {}

  void declare(CLI::App& app) override {
    app.add_option("FEN", words_, "The position; without one, each line of standard input");
    app.add_flag("--line", request_.line, "Print best play to the end, as PGN");
    app.add_option("--move", request_.move, "Give the Duck map, TSV row or line of this piece move, not of the best")
        ->option_text("MOVE");
    app.add_flag("--full", request_.full, "In a batch too, list every move and the Duck map (text and JSON)");
    app.add_flag("--build", may_build_, "Build a table that is missing");
  }

  int run(const Options& options) override {
    request_.metric = options.metric;
    request_.format = options.format;
    if (words_.empty() || words_ == std::vector<std::string>{"-"})
      return Prober(options, request_, may_build_).probe_batch() ? exit_done : exit_failure;
    if (std::ranges::count_if(words_, looks_like_board) > 1)
      throw InputError("probe takes one FEN; give several on standard input, one a line");
    request_.full = true;
    Prober(options, request_, may_build_).probe_one(fmt::to_string(fmt::join(words_, " ")));
    return exit_done;
  }

 private:
  std::vector<std::string> words_;
  ProbeRequest request_;
  bool may_build_ = false;
};

}  // namespace

std::unique_ptr<Command> make_probe_command() { return std::make_unique<ProbeCommand>(); }

}  // namespace ducktb
