#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "io/table_file.h"

namespace ducktb {

// Where the tables of one rule set lie: in folders, as io/table_paths.h has it, and in files of any name.
// The first place that has a table serves it.
class Places {
 public:
  // Throws InputError if one of them is a file, but no table.
  Places(const std::vector<std::filesystem::path>& places, Rules rules);

  std::optional<std::filesystem::path> find(Metric metric, const Material& material) const;
  // The tables of all metrics, by their files' names, so some may be of other rules.
  std::vector<ListedTable> list() const;
  // The folders that list() reads.
  std::vector<std::filesystem::path> folders() const;
  // Where a missing table should be built. Empty if all places are files.
  std::filesystem::path first_dir() const;

 private:
  struct Place {
    std::filesystem::path path;
    std::optional<ListedTable> file;  // what it holds, unless it is a folder
  };
  std::vector<Place> places_;
  Rules rules_;
};

// The canonical material that a listed table's name spells, whatever its pieces.
std::optional<Material> material_of(const ListedTable& table);

}  // namespace ducktb
