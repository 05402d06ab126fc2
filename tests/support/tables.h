#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "builder/builder.h"

namespace ducktb::testing {

inline Variant variant_of(Rules rules, std::initializer_list<std::string_view> definitions = {}) {
  Variant variant;
  variant.rules = rules;
  for (const std::string_view definition : definitions) variant.pieces.define(definition);
  return variant;
}

// Builds these tables unless they are there, and returns the folder, which all suites share. So tests must not
// change its files, and X must always be FAmW in it: other custom pieces belong in a TempDir.
inline std::filesystem::path shared_tables(const std::vector<std::string_view>& names, const Variant& variant = {},
                                           Metric metric = Metric::dtm) {
  BuildOptions options;
  options.dir = DUCKTB_BINARY_DIR "/test-tables";
  options.variant = variant;
  options.metric = metric;
  std::vector<Material> materials;
  materials.reserve(names.size());
  for (const std::string_view name : names) materials.push_back(Material::parse(variant, name));
  build_tables(materials, options);
  return options.dir;
}

}  // namespace ducktb::testing
