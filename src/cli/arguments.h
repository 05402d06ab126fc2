#pragma once

#include <CLI/CLI.hpp>

#include <string>
#include <utility>
#include <vector>

// The kinds of value that our options take, for CLI::Option::transform.

namespace ducktb {

// In decimal, even with a leading zero.
CLI::Validator number_between(int least, int most);
// Takes 16G, 16GB, 16GiB, 1.5g and plain bytes. Units are powers of 1024.
CLI::Validator size_in_bytes();
// Takes 90, 90s, 1.5m, 2h, 1d and 1:30:00.
CLI::Validator time_in_seconds();
CLI::Validator some_path(const std::string& shape);

// Names in lower case, and the numbers that they stand for.
CLI::Validator one_of_numbers(std::vector<std::pair<std::string, int>> choices);

template <class Enum>
CLI::Validator one_of(const std::vector<std::pair<std::string, Enum>>& choices) {
  std::vector<std::pair<std::string, int>> numbers;
  numbers.reserve(choices.size());
  for (const auto& [name, value] : choices) numbers.emplace_back(name, static_cast<int>(value));
  return one_of_numbers(std::move(numbers));
}

}  // namespace ducktb
