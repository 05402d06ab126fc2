#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "chess/fen.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/input/line_reader.h"
#include "cli/output/build_progress.h"
#include "cli/output/probe_report.h"
#include "cli/output/streams.h"

namespace ducktb {
namespace {

constexpr std::size_t longest_echo = 200;

// Blank, a comment, a Markdown fence, or a spreadsheet's empty row.
bool holds_no_position(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" \t,;\"`\x1a");
  return first == std::string_view::npos || line[first] == '#' || line.starts_with("sep=");
}

// Whether one of its columns is named for positions.
bool is_header(std::string_view line) {
  if (std::ranges::count(line, '/') >= 7) return false;
  std::string columns = ',' + lower_case(line);
  std::erase_if(columns, [](char c) { return is_one_of(c, " \"'"); });
  std::ranges::replace_if(
      columns, [](char c) { return is_one_of(c, "\t;|_"); }, ',');
  return std::ranges::any_of(std::array{",fen", ",epd", ",position"},
                             [&](const char* name) { return columns.find(name) != std::string::npos; });
}

class Prober {
 public:
  Prober(const Options& options, ProbeRequest request, bool may_build)
      : options_(options),
        request_(std::move(request)),
        may_build_(may_build),
        tables_({options.dir}, options.variant_with_table_pieces(), options.metric, options.cache_bytes()) {}

  void probe_one(std::string_view fen) {
    const ProbeReport report = report_on(fen);
    print(report);
    if (report.line && report.score.is_draw()) print_message("The position is a draw, so there is no line to show.");
  }

  // False if a line was bad.
  bool probe_batch() {
    if (::isatty(STDIN_FILENO) != 0) print_message("Type one FEN a line; Ctrl-D ends.");
    LineReader reader(max_fen_length);
    bool answered = false;
    bool all_good = true;
    while (const std::optional<LineReader::Line> line = reader.next()) {
      if (holds_no_position(line->text) || (!answered && is_header(line->text))) continue;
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
    const Position position = parse_fen(tables_.variant(), fen);
    Material::of(position).check(tables_.variant());
    try {
      return make_probe_report(tables_, position, request_);
    } catch (const MissingTable&) {
      if (!may_build_) throw;
    }
    build(Material::of(position).canonical());
    return make_probe_report(tables_, position, request_);
  }

  void build(const Material& material) {
    flush_output();
    build_with_progress({&material, 1}, options_.build_options());
  }

  std::optional<ProbeReport> report_on_line(const LineReader::Line& line) {
    try {
      if (line.too_long) throw InputError(fmt::format("the line is longer than {} bytes", max_fen_length));
      return report_on(line.text);
    } catch (const Stopped&) {
      throw;
    } catch (const Error& error) {
      print_error(line, error.what());
      return std::nullopt;
    }
  }

  void print(const ProbeReport& report) const {
    if (options_.format == Format::text) write_output(probe_text(tables_, report));
    if (options_.format == Format::tsv) write_output(probe_tsv(report));
    if (options_.format == Format::json) write_output(probe_json(tables_, report));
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
  Tablebase tables_;
};

class ProbeCommand final : public Command {
 public:
  ProbeCommand() : Command("probe", "Give a position's value and best move") {}

  void declare(CLI::App& app) override {
    app.add_option("FEN", words_, "The position; without one, each line of standard input");
    app.add_flag("--line", request_.line, "Print best play to the end, as PGN");
    app.add_option("--move", request_.move, "Map the Duck's squares after this piece move, not the best one")
        ->option_text("MOVE");
    app.add_flag("--full", request_.full, "In a batch too, list every move and the Duck map (text and JSON)");
    app.add_flag("--build", may_build_, "Build a table that is missing");
  }

  int run(const Options& options) override {
    if (words_.empty() || words_ == std::vector<std::string>{"-"})
      return Prober(options, request_, may_build_).probe_batch() ? exit_done : exit_failure;
    if (std::ranges::count_if(words_, [](const std::string& word) { return std::ranges::count(word, '/') >= 7; }) > 1)
      throw InputError("probe takes one FEN; give several on standard input, one a line");
    std::string fen;
    for (const std::string& word : words_) fen += word + ' ';
    request_.full = true;
    Prober(options, request_, may_build_).probe_one(fen);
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
