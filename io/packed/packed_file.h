#pragma once

#include "io/compact_file.h"
#include "io/packed/assembly.h"
#include "io/packed/model.h"
#include "io/table_reader.h"

namespace ducktb {

constexpr int packed_version = 1;

// What the tail of a packed file says of its body.
struct PackedNotes {
  std::uint64_t stored_side;
  std::uint64_t model_bytes;
  std::uint64_t model_checksum;
};

// A packed file, which holds one side to move: docs/packed-format.md. A Tablebase works out the other.
class PackedFile final : public TableReader {
 public:
  explicit PackedFile(const std::filesystem::path& path);

  const TableInfo& info() const override { return file_.info(); }
  const Layout& layout() const override { return layout_; }
  const packed::Scenery& scenery() const { return scenery_; }
  Index first_stored() const { return first_stored_; }
  bool stores(Index index) const { return index - first_stored_ < layout_.entries_per_side(); }

  // A chunk of the stored side.
  Chunk read_chunk(Index chunk) const override;
  // Chunk 0 answers for the list of all checksums too, here and in checked(). Opening leaves that out, as it may be
  // long.
  void check_chunk(Index chunk) const override;
  std::size_t open_bytes() const override { return model_.weights.size() * sizeof(packed::Model::Weights); }

  // The first entries, a multiple of 64, of a block of the stored side. Blocks are counted over the whole index.
  Chunk read_block(Index block, std::size_t entries) const;
  // Gives back a chunk of either side if it has the checksum that the dense one had.
  Chunk checked(Index number, Chunk chunk) const;

 private:
  void read_body();
  void check_checksums() const;
  ByteSpan block_bytes(Index block) const;

  CompactFile file_;
  Layout layout_;
  packed::Scenery scenery_;
  Index first_stored_ = 0;
  packed::Model model_;
  std::uint64_t model_checksum_ = 0;
  ByteSpan records_;
  ByteSpan record_ends_;
  ByteSpan chunk_checksums_;
};

}  // namespace ducktb
