#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "io/deflate/chunk_codec.h"
#include "io/posix/atomic_file.h"
#include "io/table_file.h"

namespace ducktb {

// Chunks that have their places in a file, and are still to be written. The pieces point into them.
struct PlacedChunks {
  std::vector<DeflatedChunk> chunks;
  std::vector<FilePiece> pieces;
};

// Writes a table under a temporary name, which commit() changes to `path`. Without that or keep(),
// nothing is left.
class TableWriter {
 public:
  TableWriter(const std::filesystem::path& path, const TableInfo& info, Remains remains = Remains::overwrite);
  ~TableWriter();

  // Takes chunk 0, then chunk 1, and so on: one order gives one file. It writes next to nothing.
  PlacedChunks place(std::vector<DeflatedChunk> chunks);
  // These two are safe from many threads, also beside place(). The second starts the disk on what has been written.
  void write(PlacedChunks placed);
  void begin_sync() const;
  void append(const DeflatedChunk& chunk) { write(place({chunk})); }

  // Leaves what is written for a later writer to take up. That one places the same sizes again, and then in place of
  // write() calls read_back(), which fills the chunks from the file.
  void keep();
  void read_back(PlacedChunks& placed);

  // Once all are written.
  Chunk read_chunk(Index chunk) const;
  void set_statistics(const Statistics& statistics);
  // Returns the table's checksum.
  std::uint64_t commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ducktb
