#pragma once

#include <exception>
#include <filesystem>
#include <string>

#include "table/material.h"
#include "table/score.h"

namespace ducktb {

// The command line that builds a table. An empty `dir` is left out.
std::string build_command(const Material& material, const Variant& variant, Metric metric,
                          const std::filesystem::path& dir);

// A failure's message with a command that works: for a missing table the one that builds it, and any `ducktb ...`.
std::string with_cure(const std::exception& failure);

}  // namespace ducktb
