#pragma once

#include <optional>
#include <string_view>

namespace ducktb::web {

// A file of the bundled page, such as "index.html". There are none if the page was left out of the build.
// The definition is written by embed.cmake.
std::optional<std::string_view> page_file(std::string_view name);

}  // namespace ducktb::web
