#pragma once

#include <map>
#include <string>

#include "../support/tables.h"
#include "../support/temp_dir.h"
#include "builder/convert/convert.h"
#include "io/table_paths.h"
#include "platform/resources.h"

namespace ducktb::testing {

// Each file below a folder, with its bytes.
inline std::map<std::string, std::string> files_below(const std::filesystem::path& dir) {
  std::map<std::string, std::string> files;
  for (const auto& file : std::filesystem::recursive_directory_iterator(dir))
    if (file.is_regular_file()) files[file.path().lexically_relative(dir)] = read_file(file.path());
  return files;
}

// A folder of its own with a dense table and all that it needs.
class TableCopies : public TempDir {
 public:
  explicit TableCopies(std::string_view name, const Variant& variant = {}, Metric metric = Metric::dtm)
      : originals(shared_tables({name}, variant, metric)), material(Material::parse(variant, name).canonical()) {
    options.variant = variant;
    options.metric = metric;
    options.places = {path()};
    copy_with_successors(material);
  }

  void convert(const std::vector<Material>& materials, Compression compression, int threads = 1) const {
    ConvertOptions chosen = options;
    chosen.compression = compression;
    run_on_threads(threads, [&] { convert_tables(materials, chosen, [](const Conversion& /*done*/) {}); });
  }

  std::filesystem::path originals;
  Material material;
  std::vector<Material> all;
  ConvertOptions options;

 private:
  void copy_with_successors(const Material& table) {
    const auto in = [&](const std::filesystem::path& dir) {
      return table_path(dir, options.variant.rules, options.metric, table);
    };
    if (std::filesystem::exists(in(path()))) return;
    std::filesystem::create_directories(in(path()).parent_path());
    std::filesystem::copy_file(in(originals), in(path()));
    all.push_back(table);
    for (const Material& smaller : table.successors(options.variant)) copy_with_successors(smaller);
  }
};

}  // namespace ducktb::testing
