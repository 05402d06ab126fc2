#include "cli/arguments.h"

#include <fmt/core.h>

#include <algorithm>

#include "chess/error.h"
#include "chess/text.h"

namespace ducktb {

void Arguments::text(const std::string& name, const std::string& shape, std::string& value, const std::string& help) {
  const auto read = [&value](const std::string& given) { value = given; };
  option(name, shape, read, help);
}

void Arguments::path(const std::string& name, const std::string& shape, std::filesystem::path& value,
                     const std::string& help) {
  const auto read = [&value](const std::string& given) {
    if (given.empty()) throw InputError("the path is empty");
    value = given;
  };
  option(name, shape, read, help);
}

void Arguments::number(const std::string& name, int& value, int least, int most, const std::string& help) {
  const auto read = [&value, least, most](const std::string& given) {
    const std::optional<int> number = parse_count(trimmed(given), most);
    if (!number || *number < least)
      throw InputError(fmt::format("{} is not a number from {} to {}", excerpt(given), least, most));
    value = *number;
  };
  option(name, "N", read, help);
}

void Arguments::words(const std::string& name, std::vector<std::string>& values, const std::string& help, Count count) {
  const auto read = [&values](const std::string& given) { values.push_back(given); };
  add(name, "", count, read, help);
}

void Arguments::choose(const std::string& name, const std::vector<std::string_view>& names,
                       const std::function<void(std::size_t)>& take, const std::string& help) {
  std::string shape;
  for (const std::string_view each : names) shape += fmt::format("{}{}", shape.empty() ? "" : "|", each);
  const auto read = [names, take, shape](const std::string& given) {
    const auto found = std::ranges::find(names, lower_case(trimmed(given)));
    if (found == names.end()) throw InputError(fmt::format("{} is not one of {}", excerpt(given), shape));
    take(found - names.begin());
  };
  option(name, shape, read, help);
}

}  // namespace ducktb
