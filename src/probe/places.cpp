#include "probe/places.h"

#include <fmt/format.h>

#include <utility>

namespace ducktb {

Places::Places(const std::vector<std::filesystem::path>& places, Rules rules) : rules_(rules) {
  for (const std::filesystem::path& path : places) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) {
      places_.push_back({path, std::nullopt});
      continue;
    }
    try {
      const TableFile file(path);
      if (file.info().variant.rules == rules)
        places_.push_back({path, ListedTable{file.info().material.name(), file.info().metric, path}});
    } catch (const BadTable&) {
      // It may be any file, given as --dir by mistake, so nobody should be told to remove it.
      throw InputError(fmt::format("{} is neither a folder nor a sound table; check the path", path.string()));
    }
  }
}

std::optional<std::filesystem::path> Places::find(Metric metric, const Material& material) const {
  for (const auto& [path, file] : places_) {
    if (!file) {
      if (auto found = find_table(path, rules_, metric, material)) return found;
    } else if (file->metric == metric && file->name == material.canonical().name()) {
      return path;
    }
  }
  return std::nullopt;
}

std::vector<ListedTable> Places::list() const {
  std::vector<ListedTable> tables;
  for (const Place& place : places_)
    if (place.file) tables.push_back(*place.file);
  for (const std::filesystem::path& folder : folders())
    for (ListedTable& table : tables_in(folder)) tables.push_back(std::move(table));
  return tables;
}

std::vector<std::filesystem::path> Places::folders() const {
  std::vector<std::filesystem::path> folders;
  for (const Place& place : places_)
    if (!place.file) folders.insert(folders.end(), {place.path / name_of(rules_), place.path});
  return folders;
}

std::filesystem::path Places::first_dir() const {
  for (const Place& place : places_)
    if (!place.file) return place.path;
  return {};
}

std::optional<Material> material_of(const ListedTable& table) {
  const std::size_t versus = table.name.find('v');
  const Material material = Material(table.name.substr(0, versus), table.name.substr(versus + 1)).canonical();
  if (material.name() != table.name || material.men() > max_table_men) return std::nullopt;
  return material;
}

}  // namespace ducktb
