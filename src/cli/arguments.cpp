#include "cli/arguments.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <map>
#include <optional>

#include "base/text.h"

namespace ducktb {
namespace {

using Units = std::map<std::string, double>;

// CLI::AsNumberWithUnit would round to six digits, which makes 16G more than 16 GiB.
std::optional<double> amount_with_unit(std::string_view text, const Units& units) {
  text = trimmed(text);
  double amount = 0;
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, amount, std::chars_format::fixed);
  const auto unit = units.find(lower_case(trimmed({rest, end})));
  return error == std::errc{} && unit != units.end() ? std::optional(amount * unit->second) : std::nullopt;
}

}  // namespace

CLI::Validator number_between(int least, int most) {
  const auto read = [least, most](std::string& text) {
    const std::optional<int> number = parse_count(trimmed(text), most);
    if (!number || *number < least) return fmt::format("{} is not a number from {} to {}", excerpt(text), least, most);
    text = std::to_string(*number);
    return std::string();
  };
  return {read, "N"};
}

CLI::Validator size_in_bytes() {
  Units units{{"", 1}, {"b", 1}};
  int power = 0;
  for (const char* prefix : {"k", "m", "g", "t", "p"}) {
    power += 10;
    for (const char* ending : {"", "b", "i", "ib"}) units[std::string(prefix) + ending] = std::ldexp(1, power);
  }
  const auto read = [units](std::string& text) {
    const double bytes = amount_with_unit(text, units).value_or(0);
    if (!(bytes >= 1 && bytes < 0x1p62))
      return fmt::format("{} is not a size; write one such as 256M, 1.5G or 16GiB", excerpt(text));
    text = std::to_string(static_cast<std::uint64_t>(bytes));
    return std::string();
  };
  return {read, "SIZE"};
}

CLI::Validator time_in_seconds() {
  const auto read = [](std::string& text) {
    constexpr double most_seconds = 1e9;  // still fits the clock's nanoseconds
    const Units units{{"", 1}, {"ms", 1e-3}, {"s", 1}, {"sec", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    // All three fields are required: 1:30 means minutes to Slurm and hours to most people.
    const std::vector<std::string> fields = CLI::detail::split(std::string(trimmed(text)), ':');
    std::optional<double> seconds = amount_with_unit(text, units);
    if (fields.size() == 3) {
      const std::optional<int> hours = parse_count(fields[0], 99999);
      const std::optional<int> minutes = parse_count(fields[1], 59);
      const std::optional<int> rest = parse_count(fields[2], 59);
      if (hours && minutes && rest) seconds = *hours * 3600.0 + *minutes * 60 + *rest;
    }
    if (!seconds || !(*seconds >= 0 && *seconds <= most_seconds))
      return fmt::format("{} is not a time; write one such as 90s, 5m, 1.5h or 1:30:00", excerpt(text));
    text = fmt::to_string(*seconds);
    return std::string();
  };
  return {read, "TIME"};
}

CLI::Validator some_path(const std::string& shape) {
  return {[](const std::string& text) { return text.empty() ? "the path is empty" : ""; }, shape};
}

CLI::Validator one_of_numbers(std::vector<std::pair<std::string, int>> choices) {
  std::string shape;
  for (const auto& choice : choices) shape += (shape.empty() ? "" : "|") + choice.first;
  const auto read = [choices = std::move(choices), shape](std::string& text) {
    for (const auto& [name, number] : choices) {
      if (name != lower_case(trimmed(text))) continue;
      text = std::to_string(number);
      return std::string();
    }
    return fmt::format("{} is not one of {}", excerpt(text), shape);
  };
  return {read, shape};
}

}  // namespace ducktb
