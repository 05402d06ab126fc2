#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>

#include "base/bytes.h"
#include "io/table_paths.h"
#include "table/layout.h"
#include "table/statistics.h"

namespace ducktb {

class OpenFiles;
class TableReader;

constexpr int format_version = 1;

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

// A sound table, in which a custom letter stands for another piece than it should.
struct OtherPieces : BadTable {
  using BadTable::BadTable;
};

// An open table of any kind, safe from many threads. Whatever is wrong with the file throws BadTable.
class TableFile {
 public:
  // Throws MissingTable if there is no such file. With `open_files` it gives up its descriptor when others need one.
  explicit TableFile(const std::filesystem::path& path, std::shared_ptr<OpenFiles> open_files = nullptr);
  ~TableFile();

  const std::filesystem::path& path() const { return path_; }
  TableKind kind() const { return kind_; }
  const TableReader& reader() const { return *reader_; }
  const TableInfo& info() const;
  const Layout& layout() const;
  // A packed file has those of one side alone: a Tablebase gives them all.
  Chunk read_chunk(Index chunk) const;
  // Checks whatever the file holds of this chunk.
  void check_chunk(Index chunk) const;

  // Throws BadTable unless it holds this material, for these rules, pieces and metric.
  void require(const Variant& variant, Metric metric, const Material& material) const;

 private:
  std::filesystem::path path_;
  TableKind kind_;
  std::unique_ptr<const TableReader> reader_;
};

}  // namespace ducktb
