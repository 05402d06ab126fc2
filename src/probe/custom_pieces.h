#pragma once

#include <filesystem>
#include <vector>

#include "probe/places.h"

namespace ducktb {

// Defines each custom letter that the variant lacks as the tables do, so that they need no --piece. Where they disagree
// those of `metric` decide, and among them the smallest. Returns the files that it tried.
std::vector<std::filesystem::path> adopt_pieces(Variant& variant, const Places& places, Metric metric);

inline void adopt_pieces(Variant& variant, const std::filesystem::path& dir, Metric metric) {
  std::error_code ignored;
  if (std::filesystem::is_directory(dir, ignored)) adopt_pieces(variant, Places({dir}, variant.rules), metric);
}

}  // namespace ducktb
