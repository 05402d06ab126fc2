#pragma once

#include <string>

#include "probe/tablebase.h"

namespace ducktb {

// What is wrong with the checksums that a table records for its smaller tables. It holds them against those that are
// there.
std::vector<std::string> source_problems(const std::vector<std::filesystem::path>& places, const Variant& variant,
                                         const TableInfo& info);

}  // namespace ducktb
