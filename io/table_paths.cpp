#include "io/table_paths.h"

#include <dirent.h>

#include <algorithm>
#include <memory>
#include <span>

#include "base/text.h"
#include "io/posix/shared_folder.h"
#include "io/table_file.h"

namespace ducktb {
namespace {

constexpr std::array dense_and_packed = {TableKind::dense, TableKind::packed};
constexpr auto kinds_with_depths = std::span(dense_and_packed).last(reads_dense_tables ? 2 : 1);

std::string table_suffix(Metric metric, TableKind kind) {
  const std::string counted = metric == Metric::dtm ? "" : '.' + std::string(name_of(metric));
  return metric == Metric::wdl ? counted : counted + (kind == TableKind::packed ? ".dtp" : ".h5");
}

// std::filesystem's iterator would end the process for want of memory, which the library must never do.
std::vector<std::string> names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(folder.c_str()), ::closedir);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the stream is this thread's own
  while (const dirent* file = listing ? ::readdir(listing.get()) : nullptr) names.emplace_back(file->d_name);
  return names;
}

std::optional<ListedTable> listed_as_table(const std::filesystem::path& folder, const std::string& file) {
  const std::string name = file.substr(0, file.find('.'));
  const auto is_of_material = [](char letter) { return is_upper(letter) || letter == 'v'; };
  if (!name.starts_with('K') || std::ranges::count(name, 'v') != 1 || !std::ranges::all_of(name, is_of_material))
    return std::nullopt;
  for (const Metric metric : {Metric::dtm, Metric::dtc, Metric::dtz, Metric::wdl})
    for (const TableKind kind : kinds_with_depths)
      if (file == name + table_suffix(metric, kind)) return ListedTable{name, metric, folder / file};
  return std::nullopt;
}

// Outside DIR/RULES only the file can tell. One that cannot counts, so that whoever opens it learns what is wrong.
bool may_be_of_rules(const std::filesystem::path& file, Rules rules) {
  try {
    return TableFile(file).info().variant.rules == rules;
  } catch (const Error&) {
    return true;
  }
}

// A folder that cannot be searched counts as a find, so that opening the file says what is wrong.
bool may_exist(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::status(path, error).type() != std::filesystem::file_type::not_found;
}

}  // namespace

// It lists DIR and asks for no name, since NFS would remember that the name was missing.
std::filesystem::path table_folder(const std::filesystem::path& dir, Rules rules) {
  std::vector<std::string> names = names_in(dir);
  std::ranges::sort(names);
  if (std::ranges::binary_search(names, name_of(rules), std::less<std::string_view>())) return dir / name_of(rules);
  const auto loose =
      std::ranges::find_if(names, [&](const std::string& file) { return listed_as_table(dir, file).has_value(); });
  return loose != names.end() && may_be_of_rules(dir / *loose, rules) ? dir : dir / name_of(rules);
}

std::filesystem::path table_path(const std::filesystem::path& dir, Rules rules, Metric metric, const Material& material,
                                 TableKind kind) {
  const std::string name = material.canonical().name();
  const std::filesystem::path folder = table_folder(dir, rules);
  const auto is_free = [&](TableKind each) {
    return may_be_of_rules(dir / (name + table_suffix(metric, each)), rules);
  };
  const bool taken = folder == dir && !std::ranges::all_of(kinds_with_depths, is_free);
  return (taken ? dir / name_of(rules) : folder) / (name + table_suffix(metric, kind));
}

std::optional<std::filesystem::path> find_table(const std::filesystem::path& dir, Rules rules, Metric metric,
                                                const Material& material) {
  const std::string name = material.canonical().name();
  for (const bool loose : {false, true}) {
    for (const TableKind kind : kinds_with_depths) {
      std::filesystem::path path = (loose ? dir : dir / name_of(rules)) / (name + table_suffix(metric, kind));
      if (may_exist(path) && (!loose || may_be_of_rules(path, rules))) return path;
    }
  }
  return std::nullopt;
}

void await_table(const std::filesystem::path& dir, Rules rules, Metric metric, const Material& material) {
  for (const TableKind kind : kinds_with_depths)
    if (await_name(table_path(dir, rules, metric, material, kind))) return;
}

std::vector<ListedTable> tables_in(const std::filesystem::path& folder) {
  std::vector<ListedTable> tables;
  for (const std::string& file : names_in(folder))
    if (std::optional<ListedTable> table = listed_as_table(folder, file)) tables.push_back(std::move(*table));
  return tables;
}

}  // namespace ducktb
