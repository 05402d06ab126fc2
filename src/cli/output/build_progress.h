#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "builder/options.h"

namespace ducktb {

// As text, one line keeps changing on a terminal, and a log gets plain lines.
enum class ProgressForm : std::uint8_t { text, json };

// build_tables, shown on standard error and to `status`.
std::vector<BuildResult> build_with_progress(std::span<const Material> materials, BuildOptions options,
                                             ProgressForm form = ProgressForm::text);

double total_seconds(const BuildResult& result);

}  // namespace ducktb
