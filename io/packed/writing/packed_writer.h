#pragma once

#include <optional>
#include <vector>

#include "io/packed/packed_file.h"
#include "io/packed/writing/training.h"
#include "io/posix/atomic_file.h"

namespace ducktb {

// Writes a packed file under a temporary name, which commit() changes to `path`. Without that, nothing is left.
class PackedWriter {
 public:
  // The scenery outlives the writer.
  PackedWriter(const std::filesystem::path& path, const packed::Scenery& scenery, Color stored_side,
               packed::Model model);

  // The record of a chunk of the stored side, from its entries in which like pieces rise. Nothing if they would not
  // come back as they are. It is safe from many threads, also beside append().
  std::optional<Bytes> encode(Index number, const Chunk& chunk) const;
  // Takes the records in order. That of a chunk with no coded entry is empty.
  void append(ByteSpan record);
  // Takes the checksums of both sides, and returns the table's, which it sets itself.
  std::uint64_t commit(TableInfo info, std::span<const std::uint64_t> chunk_checksums);

 private:
  void write(ByteSpan bytes);

  const packed::Scenery& scenery_;
  packed::Model model_;
  PackedNotes notes_{};
  AtomicFile output_;
  std::uint64_t written_ = 0;
  std::vector<std::uint64_t> record_ends_;
};

}  // namespace ducktb
