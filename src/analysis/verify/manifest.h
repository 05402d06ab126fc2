#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "table/material.h"

namespace ducktb {

struct ManifestRow {
  Material material;  // canonical; it may have custom pieces that the variant lacks
  std::uint64_t checksum = 0;
  std::optional<std::array<int, 2>> longest_wins;  // by side to move

  bool operator==(const ManifestRow&) const = default;
};

// Reads what `ducktb manifest` prints, also as a spreadsheet or an editor saves it. Each material comes once.
// Throws InputError, which names the line.
std::vector<ManifestRow> read_manifest(const std::filesystem::path& file, const Variant& variant);

}  // namespace ducktb
