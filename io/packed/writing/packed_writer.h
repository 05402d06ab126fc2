#pragma once

#include <optional>
#include <vector>

#include "io/packed/packed_file.h"
#include "io/packed/writing/training.h"
#include "io/posix/atomic_file.h"

namespace ducktb {

// The record of a chunk of the stored side, from its entries in which like pieces rise. Nothing if they would not come
// back as they are.
std::optional<Bytes> encode_packed_record(const packed::Scenery& scenery, const packed::Model& model,
                                          std::uint64_t model_checksum, Index number, const Chunk& chunk);

// Writes a packed file under a temporary name, which commit() changes to `path`. Without that or keep(), nothing is
// left.
class PackedWriter {
 public:
  // The scenery outlives the writer.
  PackedWriter(const std::filesystem::path& path, const packed::Scenery& scenery, Color stored_side,
               packed::Model model, Remains remains = Remains::overwrite);

  // Safe from many threads, also beside append().
  std::optional<Bytes> encode(Index number, const Chunk& chunk) const {
    return encode_packed_record(scenery_, model_, notes_.model_checksum, number, chunk);
  }
  // Takes the records in order. That of a chunk with no coded entry is empty.
  void append(ByteSpan record) { file().write(reserve(record.size()), record); }
  // The same for one that any thread or process then writes, at the offset that this returns.
  std::uint64_t reserve(std::uint64_t bytes);
  const Descriptor& file() const { return output_.temporary(); }
  // Leaves what is written for a later writer, who reserves the same sizes again.
  void keep() { output_.keep(); }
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
