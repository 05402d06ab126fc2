#pragma once

#include <functional>
#include <string_view>

#include "builder/options.h"

namespace ducktb {

struct EngineSettings {
  BuildOptions tables;  // their folder, pieces and metric, the rules that UCI starts with, and how to build them
  std::size_t cache_bytes = std::size_t{64} << 20;
  bool may_build = false;  // a missing table of up to four men
};

// Takes one line, without its newline.
using LineSink = std::function<void(std::string_view)>;

}  // namespace ducktb
