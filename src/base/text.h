#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ducktb {

// ASCII only, whatever the locale.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr char to_upper(char c) { return is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);

// A user's text as it may be echoed: cut short, on one line, and in printable ASCII.
std::string printable(std::string_view text, std::size_t longest = 40);
// The same in quotes, for a message.
std::string excerpt(std::string_view text);

// Empty unless the whole text is a number from 0 to `most`.
std::optional<int> parse_count(std::string_view text, int most);

// One word of a shell command.
std::string quoted_for_shell(const std::string& word);

}  // namespace ducktb
