#include "io/table_file.h"

#include <algorithm>

namespace ducktb {
namespace {

std::string table_suffix(Metric metric) {
  return metric == Metric::dtm ? ".h5" : '.' + std::string(name_of(metric)) + ".h5";
}

}  // namespace

std::filesystem::path table_path(const std::filesystem::path& dir, Rules rules, Metric metric,
                                 const Material& material) {
  return dir / name_of(rules) / (material.canonical().name() + table_suffix(metric));
}

std::vector<std::string> table_names(const std::filesystem::path& dir, Rules rules, Metric metric) {
  std::vector<std::string> names;
  std::error_code no_folder;
  for (const auto& file : std::filesystem::directory_iterator(dir / name_of(rules), no_folder)) {
    const std::string name = file.path().filename().string();
    const std::size_t dot = name.find('.');
    if (dot != std::string::npos && name.substr(dot) == table_suffix(metric)) names.push_back(name.substr(0, dot));
  }
  std::sort(names.begin(), names.end());
  return names;
}

ChunkShape chunk_shape(const TableInfo& info, const Layout& layout) {
  return {layout.chunk_entries(), info.score_bytes, info.variant.has_duck()};
}

}  // namespace ducktb
