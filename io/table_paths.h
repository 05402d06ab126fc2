#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "table/material.h"
#include "table/score.h"

// Tables lie in DIR/RULES, or in DIR itself. Materials may be either way round.

namespace ducktb {

// Metric::wdl alone has results files, and no others.
enum class TableKind : std::uint8_t { dense, packed, results };

#ifdef DUCKTB_WITHOUT_HDF5
constexpr bool reads_dense_tables = false;  // they are then not even found
#else
constexpr bool reads_dense_tables = true;
#endif

// Where new tables go: DIR/RULES, unless there is none and DIR itself holds tables of these rules.
std::filesystem::path table_folder(const std::filesystem::path& dir, Rules rules);

// In that folder: MATERIAL.h5, or MATERIAL.dtc.h5 and MATERIAL.dtz.h5; the same with .dtp if packed; MATERIAL.wdl.
std::filesystem::path table_path(const std::filesystem::path& dir, Rules rules, Metric metric, const Material& material,
                                 TableKind kind = TableKind::dense);

// The file that is there, of whichever kind. A dense one comes first.
std::optional<std::filesystem::path> find_table(const std::filesystem::path& dir, Rules rules, Metric metric,
                                                const Material& material);

// Waits until find_table() sees a file that another machine has just finished, if there is one.
void await_table(const std::filesystem::path& dir, Rules rules, Metric metric, const Material& material);

struct ListedTable {
  std::string name;  // the MATERIAL of the file's name
  Metric metric;
  std::filesystem::path path;
};

// The files in one folder that are named as tables are. None is opened.
std::vector<ListedTable> tables_in(const std::filesystem::path& folder);

}  // namespace ducktb
