#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ducktb {

// Declares a command's arguments. It hides CLI11, which is slow to compile, from all files but one.
// A name with dashes ("--port") is an option, and one without ("MATERIAL") is positional.
// The variables must outlive the parse.
class Arguments {
 public:
  // Takes one value, and throws InputError for a bad one.
  using Reader = std::function<void(const std::string&)>;
  enum class Count : std::uint8_t { optional, required, any, one_or_more };

  virtual ~Arguments() = default;

  virtual void flag(const std::string& name, bool& value, const std::string& help) = 0;
  // `shape` is how the help shows the value: "N", "DIR", "fast|best".
  virtual void add(const std::string& name, const std::string& shape, Count count, Reader read,
                   const std::string& help) = 0;

  void option(const std::string& name, const std::string& shape, Reader read, const std::string& help) {
    add(name, shape, Count::optional, std::move(read), help);
  }
  void text(const std::string& name, const std::string& shape, std::string& value, const std::string& help);
  void path(const std::string& name, const std::string& shape, std::filesystem::path& value, const std::string& help);
  void number(const std::string& name, int& value, int least, int most, const std::string& help);
  // Any number of positional words.
  void words(const std::string& name, std::vector<std::string>& values, const std::string& help,
             Count count = Count::any);

  template <class T>
  void choice(const std::string& name, T& value, std::vector<std::pair<std::string_view, T>> choices,
              const std::string& help) {
    std::vector<std::string_view> names;
    names.reserve(choices.size());
    for (const auto& each : choices) names.push_back(each.first);
    choose(
        name, names, [&value, choices](std::size_t index) { value = choices[index].second; }, help);
  }

 private:
  void choose(const std::string& name, const std::vector<std::string_view>& names,
              const std::function<void(std::size_t)>& take, const std::string& help);
};

}  // namespace ducktb
