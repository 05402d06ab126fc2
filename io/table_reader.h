#pragma once

#include <filesystem>
#include <string_view>

#include "io/table_file.h"

namespace ducktb {

// One kind of file, open. It is safe from many threads, and whatever is wrong with the file throws BadTable.
// It never reads another table than the one that it opened, whatever becomes of the name.
class TableReader {
 public:
  virtual ~TableReader() = default;

  virtual const TableInfo& info() const = 0;
  virtual const Layout& layout() const = 0;
  // A chunk of the layout that the file holds whole.
  virtual Chunk read_chunk(Index chunk) const = 0;
  // Checks whatever the file holds of this chunk.
  virtual void check_chunk(Index chunk) const { read_chunk(chunk); }
  // Gives up its descriptor, if it holds one, until the next read.
  virtual void close() const {}
  // Roughly what it takes of the process's own memory, apart from its layout and what close() frees.
  virtual std::size_t open_bytes() const = 0;
};

// These throw BadTable, with the cure.
[[noreturn]] void reject_table(const std::filesystem::path& path, std::string_view fault);
[[noreturn]] void reject_damaged(const std::filesystem::path& path, std::string_view part);
[[noreturn]] void reject_newer(const std::filesystem::path& path, std::uint64_t version, int known_version);

}  // namespace ducktb
