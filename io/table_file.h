#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "io/deflate/chunk_codec.h"
#include "io/posix/descriptor.h"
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
  std::uint64_t checksum = 0;                    // TableWriter works it out
};

ChunkShape chunk_shape(const TableInfo& info, const Layout& layout);

// Chunks that have their places in a file, and are still to be written. The pieces point into them.
struct PlacedChunks {
  std::vector<DeflatedChunk> chunks;
  std::vector<FilePiece> pieces;
};

// Writes a table under a temporary name, which commit() changes to `path`. Without that, nothing is left.
class TableWriter {
 public:
  TableWriter(const std::filesystem::path& path, const TableInfo& info);
  ~TableWriter();

  // Takes chunk 0, then chunk 1, and so on: one order gives one file. It writes next to nothing.
  PlacedChunks place(std::vector<DeflatedChunk> chunks);
  // These two are safe from many threads, also beside place(). The second starts the disk on what has been written.
  void write(PlacedChunks placed);
  void begin_sync() const;
  void append(const DeflatedChunk& chunk) { write(place({chunk})); }

  // Once all are written.
  Chunk read_chunk(Index chunk) const;
  void set_statistics(const Statistics& statistics);
  // Returns the table's checksum.
  std::uint64_t commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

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
