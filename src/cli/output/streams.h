#pragma once

#include <string>
#include <string_view>

namespace ducktb {

// These two throw Error once standard output has failed, as on a closed pipe or a full disk.
void write_output(std::string_view text);
void flush_output();

// With a newline. A path or a user's text need not be UTF-8.
template <class Json>
std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

// One line on standard error.
void print_message(std::string_view text);

}  // namespace ducktb
