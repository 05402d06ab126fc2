#pragma once

#include <functional>
#include <memory>

#include "io/table_writer.h"
#include "kernels/merge.h"

namespace ducktb {

// A table's unfinished file, dense or of results. Without keep() or commit(), nothing is left of it.
class TableOutput {
 public:
  static std::unique_ptr<TableOutput> open(const std::filesystem::path& path, const TableInfo& info, Remains remains);
  // What place() takes of a solved chunk. It needs no file, so every rank may call it.
  static DeflatedChunk encode(const TableInfo& info, const Layout& layout, Index number, const Chunk& chunk,
                              Compression compression);
  virtual ~TableOutput() = default;

  // In the order of the index, on one thread at a time.
  virtual PlacedChunks place(std::vector<DeflatedChunk> chunks) = 0;
  // On any thread. Returns a receipt.
  virtual Bytes write(PlacedChunks placed) = 0;
  // Does for those two, with an earlier run's receipt. The test that it returns, for any thread, tells whether the
  // chunks are as they were.
  virtual std::function<bool()> take_up(Bytes receipt) = 0;

  virtual void begin_sync() {}
  virtual void keep() {}
  // Returns the statistics as the file has them.
  virtual Statistics commit(Statistics statistics, const EntrySource& smaller_tables) = 0;
};

}  // namespace ducktb
