#pragma once

#include <string_view>

namespace ducktb {

// These two throw Error once standard output has failed, as on a closed pipe or a full disk.
void write_output(std::string_view text);
void flush_output();

// One line on standard error.
void print_message(std::string_view text);

}  // namespace ducktb
