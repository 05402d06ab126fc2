#include "cli/build_request.h"

#include <fmt/core.h>

#include <charconv>

#include "chess/error.h"
#include "chess/text.h"

namespace ducktb {
namespace {

constexpr double most_seconds = 1e9;  // still fits the clock's nanoseconds

std::optional<double> seconds_per_unit(std::string_view unit) {
  if (unit.empty() || unit == "s" || unit == "sec") return 1;
  if (unit == "ms") return 1e-3;
  if (unit == "m" || unit == "min") return 60;
  if (unit == "h") return 3600;
  if (unit == "d") return 86400;
  return std::nullopt;
}

std::optional<double> seconds_with_unit(std::string_view text) {
  double amount = 0;
  const char* end = text.data() + text.size();
  const auto [unit, error] = std::from_chars(text.data(), end, amount, std::chars_format::fixed);
  const std::optional<double> scale = seconds_per_unit(trimmed({unit, end}));
  return error == std::errc{} && scale ? std::optional(amount * *scale) : std::nullopt;
}

// All three fields are required: 1:30 means minutes to Slurm and hours to most people.
std::optional<double> seconds_on_clock(std::string_view text) {
  const std::size_t first = text.find(':');
  const std::size_t last = text.rfind(':');
  if (first == last) return std::nullopt;
  const std::optional<int> hours = parse_count(text.substr(0, first), 99999);
  const std::optional<int> minutes = parse_count(text.substr(first + 1, last - first - 1), 59);
  const std::optional<int> seconds = parse_count(text.substr(last + 1), 59);
  return hours && minutes && seconds ? std::optional(*hours * 3600.0 + *minutes * 60 + *seconds) : std::nullopt;
}

}  // namespace

void BuildRequest::declare(Arguments& arguments) {
  arguments.words("MATERIAL", names_, "Tables, such as KQvKR; the smaller ones that they need are added");
  arguments.number("--men", men_, 2, max_table_men, "All tables of KQRBNP with up to N men");
  arguments.choice<Kernel>("--kernel", kernel_, {{"rows", Kernel::rows}, {"reference", Kernel::reference}},
                           "The fast solver or the plain one; the tables are the same (default: rows)");
  arguments.path("--scratch", "DIR", scratch_, "The folder for checkpoints and paging (default: beside the tables)");
  const auto read_interval = [this](const std::string& text) { checkpoint_every_ = parse_duration(text); };
  arguments.option("--checkpoint-every", "TIME", read_interval, "How often to save the work (default: 5m)");
  const auto read_limit = [this](const std::string& text) { time_limit_ = parse_duration(text); };
  arguments.option("--time-limit", "TIME", read_limit, "Save and exit 75 after this long, as in 90s, 45m or 1:30:00");
  arguments.flag("--replace", replace_bad_, "Build anew over a damaged or foreign file");
  arguments.path("--trace", "FILE", trace_, "Record the time of each task of the plan's last table");
}

std::vector<Material> BuildRequest::materials(const Variant& variant) const {
  if (names_.empty() && men_ == 0) throw InputError("no table is named; give a material such as KQvKR, or --men 4");
  std::vector<Material> materials = parse_materials(variant, names_);
  if (men_ != 0)
    for (const Material& material : standard_materials(men_)) materials.push_back(material);
  return materials;
}

BuildOptions BuildRequest::build_options(const Options& options) const {
  BuildOptions build = options.build_options();
  build.kernel = kernel_;
  build.scratch = scratch_;
  build.trace = trace_;
  build.replace_bad = replace_bad_;
  build.checkpoint_every = checkpoint_every_;
  using Clock = BuildOptions::Clock;
  if (time_limit_) build.deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(*time_limit_);
  return build;
}

std::chrono::duration<double> parse_duration(std::string_view text) {
  const std::string time = lower_case(trimmed(text));
  const std::optional<double> seconds = is_one_of(':', time) ? seconds_on_clock(time) : seconds_with_unit(time);
  if (!seconds || !(*seconds >= 0 && *seconds <= most_seconds))
    throw InputError(fmt::format("{} is not a time; write one such as 90s, 5m, 1.5h or 1:30:00", excerpt(text)));
  return std::chrono::duration<double>(*seconds);
}

}  // namespace ducktb
