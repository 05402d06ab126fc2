#include "builder/convert/convert.h"

#include <fmt/format.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "base/units.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/output/streams.h"
#include "cli/stop_signals.h"
#include "cli/table_set.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

// Prints each table as it is done, but for JSON, which is one value.
class ConversionReport {
 public:
  explicit ConversionReport(Format format) : format_(format) {}

  void progress(const Material& material, double fraction) {
    if (Clock::now() < next_line_) return;
    next_line_ = Clock::now() + between_lines;
    print_message(fmt::format("{}: converting {}%", material.name(), static_cast<int>(100 * fraction)));
  }

  void add(const Conversion& done) {
    const std::string name = done.material.name();
    if (format_ == Format::tsv) {
      if (tables_.empty()) write_output("material\trewritten\tbytes_before\tfile_bytes\n");
      write_output(fmt::format("{}\t{}\t{}\t{}\n", name, done.rewritten, done.bytes_before, done.bytes_after));
    } else if (format_ == Format::text) {
      const std::string before = done.rewritten ? format_bytes(done.bytes_before) + " ->" : "already packed";
      write_output(
          fmt::format("{:<8}  {:>14}  {:>9}  {}\n", name, before, format_bytes(done.bytes_after), done.file.string()));
    }
    flush_output();
    tables_.push_back({{"material", name},
                       {"rewritten", done.rewritten},
                       {"bytes_before", done.bytes_before},
                       {"file_bytes", done.bytes_after}});
  }

  void finish() const {
    if (format_ == Format::json) write_output(json_text(nlohmann::ordered_json{{"tables", tables_}}, 2));
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds between_lines{10};

  Format format_;
  Clock::time_point next_line_ = Clock::now() + between_lines;
  nlohmann::ordered_json tables_ = nlohmann::ordered_json::array();
};

class ConvertCommand final : public Command {
 public:
  ConvertCommand() : Command("convert", "Rewrite tables with another compression") {}

  void declare(CLI::App& app) override {
    app_ = &app;
    set_.declare(app, "The tables to rewrite");
    app.add_option("--to", to_, "Write into this folder, and keep the old files (default: replace them)")
        ->transform(some_path("DIR"));
  }

  int run(const Options& options) override {
    // Its default would unpack tables to several times their size, unasked.
    if (app_->count("--compression") == 0)
      throw InputError("say what to convert to, with --compression fast, best or packed");
    ConversionReport report(options.format);
    ConvertOptions convert;
    convert.to = to_;
    convert.compression = options.compression;
    convert.memory = options.memory;
    convert.stop = &stop_on_signals();
    convert.on_progress = [&](const Material& material, double fraction) { report.progress(material, fraction); };
    for (const Selection& selection : set_.select(options)) {
      convert.variant = selection.options.variant;
      convert.metric = selection.options.metric;
      convert.places = selection.places;
      run_on_threads(conversion_threads(options.threads, options.memory), [&] {
        convert_tables(selection.canonical_materials(), convert, [&](const Conversion& done) { report.add(done); });
      });
    }
    report.finish();
    return exit_done;
  }

 private:
  const CLI::App* app_ = nullptr;
  TableSet set_;
  std::filesystem::path to_;
};

}  // namespace

std::unique_ptr<Command> make_convert_command() { return std::make_unique<ConvertCommand>(); }

}  // namespace ducktb
