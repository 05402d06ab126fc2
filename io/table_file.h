#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "base/bytes.h"
#include "table/layout.h"
#include "table/statistics.h"

namespace ducktb {

constexpr int format_version = 1;

// DIR/RULES/MATERIAL.h5, or MATERIAL.dtc.h5 and MATERIAL.dtz.h5. The material may be either way round.
std::filesystem::path table_path(const std::filesystem::path& dir, Rules rules, Metric metric,
                                 const Material& material);

// The MATERIAL of each file in `dir` that is named in that way, sorted. The files are not opened.
std::vector<std::string> table_names(const std::filesystem::path& dir, Rules rules, Metric metric);

// Sixteen hexadecimal digits.
std::string checksum_text(std::uint64_t checksum);

// A file's attributes.
struct TableInfo {
  Variant variant;
  Metric metric = Metric::dtm;
  Material material;
  int score_bytes = 1;
  Statistics statistics;
  std::map<std::string, std::uint64_t> sources;  // the checksums of the tables that it was built from, by material
  std::uint64_t checksum = 0;                    // the writer works it out
};

ChunkShape chunk_shape(const TableInfo& info, const Layout& layout);

// An open table, safe from many threads. Whatever is wrong with the file throws BadTable.
class TableFile {
 public:
  // Throws MissingTable if there is no such file.
  explicit TableFile(const std::filesystem::path& path);
  ~TableFile();

  const std::filesystem::path& path() const;
  const TableInfo& info() const;
  const Layout& layout() const;
  Chunk read_chunk(Index chunk) const;

  // Throws BadTable unless it holds this material, for these rules, pieces and metric.
  void require(const Variant& variant, Metric metric, const Material& material) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ducktb
