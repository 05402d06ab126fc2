#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "analysis/verify.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/output/streams.h"
#include "probe/tablebase.h"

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

std::vector<std::string> faults_of(const Verification& result) {
  std::vector<std::string> faults = result.problems;
  for (const WrongEntry& wrong : result.first_wrong) faults.push_back(to_words(wrong));
  return faults;
}

std::string verification_text(const Material& material, const Verification& result) {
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
  for (const std::string& fault : faults_of(result)) text += "\n  " + fault;
  return text + '\n';
}

std::string verification_row(const Material& material, const Verification& result) {
  const std::vector<std::string> faults = faults_of(result);
  return fmt::format("{}\t{}\t{}\t{}\t{:016x}\t{}\n", material.name(), result.passed() ? "ok" : "failed",
                     result.positions, result.wrong_entries, result.checksum, faults.empty() ? "" : faults.front());
}

std::string verification_json(const Material& material, const Verification& result) {
  nlohmann::ordered_json wrong = nlohmann::ordered_json::array();
  for (const WrongEntry& entry : result.first_wrong)
    wrong.push_back({{"index", entry.index}, {"fen", entry.fen}, {"text", to_words(entry)}});
  const nlohmann::ordered_json json{{"material", material.name()},
                                    {"ok", result.passed()},
                                    {"complete", result.complete},
                                    {"positions", result.positions},
                                    {"checksum", fmt::format("{:016x}", result.checksum)},
                                    {"wrong_entries", result.wrong_entries},
                                    {"first_wrong", wrong},
                                    {"problems", result.problems}};
  return json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

class VerifyCommand final : public Command {
 public:
  VerifyCommand() : Command("verify", "Prove tables right, or name what is wrong") {}

  void declare(CLI::App& app) override {
    app.add_option("MATERIAL", names_, "The tables to check");
    app.add_flag("--all", all_, "Check every table of these rules and this metric in the folder");
    app.add_flag("--quick", quick_, "Check the checksums alone");
    app.add_option("--sample", sample_, "Check the checksums, and derive only N positions")
        ->transform(number_between(1, 2'000'000'000));
    app.add_option("--seed", seed_, "Chooses the sample (1)")->transform(number_between(0, 1'000'000'000));
  }

  int run(const Options& options) override {
    if (quick_ && sample_ > 0) throw InputError("--sample checks the checksums too, so leave --quick out");
    if (all_ != names_.empty())
      throw InputError("name the tables to verify, as in `ducktb verify KQvKR`, or give --all");
    const VerifyOptions settings = settings_from(options);
    const std::vector<Material> materials = all_
                                                ? Tablebase({options.dir}, settings.variant, options.metric).materials()
                                                : parse_materials(settings.variant, names_);
    if (materials.empty())
      throw MissingTable(fmt::format("{} has no {} tables for {} rules: check --dir, --rules and --metric",
                                     options.dir.string(), name_of(options.metric), name_of(settings.variant.rules)));
    if (options.format == Format::tsv)
      write_output("material\tresult\tpositions\twrong_entries\tchecksum\tfirst_fault\n");
    bool passed = true;
    for (const Material& material : materials) passed = check(material.canonical(), settings, options.format) && passed;
    return passed ? exit_done : exit_failure;
  }

 private:
  VerifyOptions settings_from(const Options& options) const {
    using Level = VerifyOptions::Level;
    VerifyOptions settings;
    settings.dir = options.dir;
    settings.variant = options.variant_with_table_pieces();
    settings.metric = options.metric;
    settings.level = quick_ ? Level::quick : sample_ > 0 ? Level::sample : Level::full;
    settings.sample = sample_;
    settings.seed = seed_;
    settings.threads = options.threads;
    settings.memory = options.memory;
    return settings;
  }

  // A table that cannot be read does not keep the others from being checked.
  static bool check(const Material& material, VerifyOptions settings, Format format) {
    Verification result;
    try {
      VerifyProgress progress(material.name());
      settings.on_progress = [&](double part) { progress.show(part); };
      result = verify_table(material, settings);
    } catch (const MissingTable& error) {
      return unreadable(material, error, format);
    } catch (const BadTable& error) {
      return unreadable(material, error, format);
    }
    write_result(material, result, format);
    if (!result.passed())
      print_message(
          fmt::format("{} cannot be trusted: verify the tables that it rests on, then delete it and build it anew",
                      table_path(settings.dir, settings.variant.rules, settings.metric, material).string()));
    return result.passed();
  }

  static bool unreadable(const Material& material, const Error& error, Format format) {
    print_message(error.what());
    Verification result;
    result.problems.emplace_back(error.what());
    if (format != Format::text) write_result(material, result, format);
    return false;
  }

  static void write_result(const Material& material, const Verification& result, Format format) {
    write_output(format == Format::json  ? verification_json(material, result)
                 : format == Format::tsv ? verification_row(material, result)
                                         : verification_text(material, result));
    flush_output();
  }

  std::vector<std::string> names_;
  bool all_ = false;
  bool quick_ = false;
  int sample_ = 0;
  int seed_ = 1;
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace ducktb
