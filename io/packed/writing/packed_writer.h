#pragma once

#include <vector>

#include "io/packed/packed_file.h"
#include "io/packed/writing/training.h"
#include "io/posix/atomic_file.h"

namespace ducktb {

// One chunk of the stored side, coded.
struct PackedChunk {
  Bytes record;
  std::uint64_t checksum = 0;  // of the chunk that a reader will assemble
};

// Writes a packed file under a temporary name, which commit() changes to `path`. Without that, nothing is left.
class PackedWriter {
 public:
  // `info` is the dense table's, with its checksum. The scenery outlives the writer.
  PackedWriter(const std::filesystem::path& path, TableInfo info, const packed::Scenery& scenery, Color stored_side,
               packed::Model model);

  // Safe from many threads, also beside append().
  PackedChunk encode(Index chunk, const packed::ChunkReader& read) const;
  // Takes the chunks of the stored side in order.
  void append(const PackedChunk& chunk);
  // Takes those of both sides.
  void commit(std::span<const std::uint64_t> chunk_checksums);

 private:
  void write(ByteSpan bytes);

  TableInfo info_;
  const packed::Scenery& scenery_;
  packed::Model model_;
  PackedNotes notes_{};
  AtomicFile output_;
  std::uint64_t written_ = 0;
  std::vector<std::uint64_t> record_ends_;
};

}  // namespace ducktb
