#pragma once

#include <string_view>

#include "io/mapped_file.h"
#include "io/table_file.h"

// What packed and results files share: a head, a body of the kind's own, and a tail with the table's attributes.
// docs/results-format.md specifies it.

namespace ducktb {

constexpr std::string_view magic_of(TableKind kind) {
  return kind == TableKind::packed ? "DUCKTBP\x1a" : "DUCKTBR\x1a";
}

constexpr std::size_t compact_head_bytes = 16;
Bytes compact_head(TableKind kind, int version);
// `notes` are a few bytes of the kind's own, which the tail's checksum covers too.
Bytes compact_tail(const TableInfo& info, std::uint64_t body_bytes, ByteSpan notes);

// Such a file, mapped. All but the body has been checked.
class CompactFile {
 public:
  // Throws BadTable. `known_version` is the newest that the caller reads.
  CompactFile(const std::filesystem::path& path, int known_version);

  const std::filesystem::path& path() const { return path_; }
  const TableInfo& info() const { return info_; }
  // At least 16 bytes of the file follow it.
  ByteSpan body() const { return body_; }
  ByteSpan notes() const { return notes_; }

 private:
  std::filesystem::path path_;
  MappedFile mapped_;
  TableInfo info_;
  ByteSpan body_;
  ByteSpan notes_;
};

}  // namespace ducktb
