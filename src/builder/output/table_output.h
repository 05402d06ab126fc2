#pragma once

#include <memory>

#include "io/table_writer.h"
#include "kernels/merge.h"

namespace ducktb {

// A table's unfinished file. Without keep() or commit(), nothing is left of it.
class TableOutput {
 public:
  // Dense, or of results.
  static std::unique_ptr<TableOutput> open(const std::filesystem::path& path, const TableInfo& info, Remains remains);
  // These two need no file, so every rank may call them. A receipt has what the leader must know of some chunks.
  static DeflatedChunk encode(const TableInfo& info, const Layout& layout, Index number, const Chunk& chunk,
                              Compression compression);
  static Bytes receipt_for(const TableInfo& info, Compression compression, std::span<const DeflatedChunk> chunks);
  virtual ~TableOutput() = default;

  // The offsets of the streams that are left to the caller to write.
  using Places = std::vector<std::uint64_t>;
  // In the order of the index, on one thread at a time. The same receipts get the same places in every run.
  virtual Places place(ByteSpan receipt) = 0;
  // Whether an earlier run has written those streams. Safe from many threads.
  virtual bool holds(ByteSpan /*receipt*/, const Places& /*places*/) const { return true; }

  virtual void keep() {}
  // Returns the statistics as the file has them.
  virtual Statistics commit(Statistics statistics, const EntrySource& smaller_tables) = 0;
};

}  // namespace ducktb
