#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "analysis/verify.h"
#include "builder/plan/cure.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/output/streams.h"
#include "cli/table_set.h"
#include "io/table_file.h"
#include "platform/own_command.h"

namespace ducktb {
namespace {

// On a terminal one line that is written over; in a log a line now and then. Quick work shows nothing.
class VerifyProgress {
 public:
  explicit VerifyProgress(std::string name) : name_(std::move(name)) {}
  ~VerifyProgress() {
    if (shown_ && terminal_) fmt::print(stderr, "\r\x1b[K");
  }
  VerifyProgress(const VerifyProgress&) = delete;
  VerifyProgress& operator=(const VerifyProgress&) = delete;

  void show(double part) {
    const Clock::time_point now = Clock::now();
    if (now - last_ < std::chrono::seconds(terminal_ ? 1 : 30)) return;
    last_ = now;
    shown_ = true;
    const double left = std::chrono::duration<double>(now - start_).count() * (1 - part) / part;
    fmt::print(stderr, "{}{}: {:.0f}% checked, about {:.0f} s left{}", terminal_ ? "\r" : "", name_, 100 * part, left,
               terminal_ ? "\x1b[K" : "\n");
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::string name_;
  bool terminal_ = ::isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
};

std::vector<std::string> faults_of(const Verification& result, Metric metric) {
  std::vector<std::string> faults = result.problems;
  for (const WrongEntry& wrong : result.first_wrong) faults.push_back(to_words(wrong, metric));
  return faults;
}

std::string verification_text(const Material& material, const Verification& result, Metric metric) {
  if (result.passed()) {
    const std::string checked = result.positions == 0 ? "checksums alone"
                                : result.complete ? fmt::format("all {} positions and the statistics", result.positions)
                                                  : fmt::format("a sample of {} positions", result.positions);
    return fmt::format("{}: ok ({}), checksum {:016x}\n", material.name(), checked, result.checksum);
  }
  std::string text = material.name() + ": FAILED";
  if (result.wrong_entries > 0)
    text +=
        fmt::format(", {} {} not fit", result.wrong_entries, result.wrong_entries == 1 ? "entry does" : "entries do");
  for (const std::string& fault : faults_of(result, metric)) text += "\n  " + fault;
  return text + '\n';
}

std::string verification_row(const Material& material, const Verification& result, Metric metric) {
  const std::vector<std::string> faults = faults_of(result, metric);
  return fmt::format("{}\t{}\t{}\t{}\t{:016x}\t{}\n", material.name(), result.passed() ? "ok" : "failed",
                     result.positions, result.wrong_entries, result.checksum, faults.empty() ? "" : faults.front());
}

std::string verification_json(const Material& material, const Verification& result, Metric metric) {
  nlohmann::ordered_json wrong = nlohmann::ordered_json::array();
  for (const WrongEntry& entry : result.first_wrong)
    wrong.push_back({{"index", entry.index}, {"fen", entry.fen}, {"text", to_words(entry, metric)}});
  const nlohmann::ordered_json json{{"material", material.name()},
                                    {"ok", result.passed()},
                                    {"complete", result.complete},
                                    {"positions", result.positions},
                                    {"checksum", checksum_text(result.checksum)},
                                    {"wrong_entries", result.wrong_entries},
                                    {"first_wrong", wrong},
                                    {"problems", result.problems}};
  return json_text(json);
}

bool write_verification(const Material& material, const Verification& result, const Options& options) {
  const auto written = options.format == Format::json  ? verification_json
                       : options.format == Format::tsv ? verification_row
                                                       : verification_text;
  write_output(written(material, result, options.metric));
  flush_output();
  return result.passed();
}

bool report_unchecked(const Material& material, const std::string& reason, const Options& options) {
  print_message(reason);
  Verification result;
  result.problems.push_back(reason);
  return options.format != Format::text && write_verification(material, result, options);
}

// A table that cannot be read does not keep the others from being checked.
bool verify_and_report(const Material& material, VerifyOptions settings, const Options& options) {
  for (const char kind : material.side(white) + material.side(black))
    if (!settings.variant.pieces.has(kind))
      return report_unchecked(material, fmt::format("the table {} is missing, like all with {}", material.name(), kind),
                              options);
  Verification result;
  try {
    VerifyProgress progress(material.name());
    settings.on_progress = [&](double part) { progress.show(part); };
    result = verify_table(material, settings);
  } catch (const MissingTable& error) {
    return report_unchecked(material, with_cure(error), options);
  } catch (const BadTable& error) {
    return report_unchecked(material, with_cure(error), options);
  }
  if (write_verification(material, result, options)) return true;
  print_message(fmt::format("{} cannot be trusted: verify the tables that it rests on, then delete it and {} it anew",
                            result.path.string(), settings.listed ? "copy or build" : "build"));
  return false;
}

class VerifyCommand final : public Command {
 public:
  VerifyCommand() : Command("verify", "Prove tables right, or name what is wrong") {}

  void declare(CLI::App& app) override {
    set_.declare(app, "The tables to check");
    max_pawns_ = app.get_option("--max-pawns");
    app.add_flag("--all", all_,
                 "Check the tables of these rules and this metric in the folder, and all that they need");
    app.add_option("--manifest", manifest_, "Check that the tables listed in FILE are there, and are those")
        ->transform(some_path("FILE"));
    app.add_flag("--quick", quick_, "Check the checksums alone");
    app.add_option("--sample", sample_, "Check the checksums, and derive only N positions")
        ->transform(number_between(1, 2'000'000'000));
    app.add_option("--seed", seed_, "Chooses the sample (1)")->transform(number_between(0, 1'000'000'000));
  }

  int run(const Options& options) override {
    if (quick_ && sample_ > 0) throw InputError("--sample checks the checksums too, so leave --quick out");
    if (all_ != (set_.empty() && manifest_.empty()))
      throw InputError(fmt::format(
          "either name the tables, as in `{} verify KQvKR`, --men N or --manifest FILE, or give --all", own_command()));
    const std::vector<Selection> selections = select(options);
    if (options.format == Format::tsv)
      write_output("material\tresult\tpositions\twrong_entries\tchecksum\tfirst_fault\n");
    bool passed = true;
    for (const Selection& selection : selections) {
      const VerifyOptions settings = settings_for(selection);
      const std::vector<Material> materials =
          all_ ? with_all_successors(selection.materials, settings) : selection.canonical_materials();
      for (const Material& material : materials) passed = check(material, settings, selection.options) && passed;
    }
    return passed ? exit_done : exit_failure;
  }

 private:
  // A manifest alone stands for all its tables.
  std::vector<Selection> select(const Options& options) {
    if (manifest_.empty()) return set_.select_or_all(options);
    Selection all{options, {}, {}, {options.dir}};
    all.options.variant = options.variant_with_table_pieces();
    std::vector<Selection> selections = set_.empty() ? std::vector{all} : set_.select(options);
    for (const ManifestRow& row : read_manifest(manifest_, selections.front().options.variant)) {
      listed_.emplace(row.material, row);
      if (set_.empty() && (max_pawns_->empty() || row.material.pawns() <= max_pawns_->as<int>()))
        selections.front().materials.push_back(row.material);
    }
    if (selections.front().materials.empty())
      throw InputError("no table is left: each has more pawns than --max-pawns");
    return selections;
  }

  VerifyOptions settings_for(const Selection& selection) const {
    using Level = VerifyOptions::Level;
    VerifyOptions settings;
    settings.places = selection.places;
    settings.variant = selection.options.variant;
    settings.metric = selection.options.metric;
    settings.level = quick_ ? Level::quick : sample_ > 0 ? Level::sample : Level::full;
    settings.sample = sample_;
    settings.seed = seed_;
    settings.threads = selection.options.threads;
    settings.memory = selection.options.memory;
    return settings;
  }

  bool check(const Material& material, VerifyOptions settings, const Options& options) const {
    if (const auto row = listed_.find(material); row != listed_.end())
      settings.listed = row->second;
    else if (!manifest_.empty())
      return report_unchecked(material, fmt::format("{} does not list {}", manifest_.string(), material.name()),
                              options);
    return verify_and_report(material, settings, options);
  }

  TableSet set_;
  const CLI::Option* max_pawns_ = nullptr;
  std::filesystem::path manifest_;
  std::map<Material, ManifestRow> listed_;
  bool all_ = false;
  bool quick_ = false;
  int sample_ = 0;
  int seed_ = 1;
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace ducktb
