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

  // One for each stream that is not empty, or none at all.
  void take_places(std::span<const std::uint64_t> offsets) {
    for (const DeflatedChunk& chunk : chunks)
      for (const Bytes& stream : chunk.streams)
        if (!stream.empty() && !offsets.empty()) pieces.push_back({offsets[pieces.size()], stream});
  }
};

// Writes a table under a temporary name, which commit() changes to `path`. Without that or keep(),
// nothing is left.
class TableWriter {
 public:
  TableWriter(const std::filesystem::path& path, const TableInfo& info, Remains remains = Remains::overwrite);
  ~TableWriter();

  // Takes chunk 0, then chunk 1, and so on: one order gives one file. It adds the offsets of the chunk's streams, which
  // any thread or process may then write.
  void reserve(std::uint64_t checksum, const std::array<std::uint64_t, 3>& sizes, std::vector<std::uint64_t>& offsets);
  const Descriptor& file() const;

  // The same for chunks at hand. write() is safe from many threads, also beside place().
  PlacedChunks place(std::vector<DeflatedChunk> chunks);
  void write(const PlacedChunks& placed);
  void append(const DeflatedChunk& chunk) { write(place({chunk})); }

  // Leaves what is written for a later writer, who reserves the same sizes again.
  void keep();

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
