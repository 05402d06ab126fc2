#pragma once

#include <atomic>
#include <memory>

#include "io/open_files.h"
#include "io/table_reader.h"
#include "probe/chunk_cache.h"

namespace ducktb {

// One bound on what open tables take: their inflated chunks, their indices, and HDF5's memory for each open file.
class TableMemory {
 public:
  explicit TableMemory(std::size_t most_bytes)
      : cache_(most_bytes), open_files_(std::make_shared<OpenFiles>(most_bytes / 4)) {}

  ChunkCache& cache() { return cache_; }
  const std::shared_ptr<OpenFiles>& open_files() const { return open_files_; }

  void make_room_for(const TableFile& table) {
    const Layout& layout = table.layout();
    cache_.set_aside(table.reader().open_bytes() + layout.pairs().size_bytes() + sizeof(Layout::PairImage) * 64 * 64 +
                     sizeof(PawnSquares) * layout.placements().size());
    if (table.kind() == TableKind::dense && dense_tables_++ < open_files_->most())
      cache_.set_aside(OpenFiles::bytes_each);
  }

 private:
  ChunkCache cache_;
  std::shared_ptr<OpenFiles> open_files_;
  std::atomic<std::size_t> dense_tables_ = 0;
};

}  // namespace ducktb
