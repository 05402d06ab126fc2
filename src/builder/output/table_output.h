#pragma once

#include <memory>

#include "builder/output/receipt.h"
#include "io/table_writer.h"
#include "kernels/merge.h"

namespace ducktb {

// A table's unfinished file. Without keep() or commit(), nothing is left of it.
class TableOutput {
 public:
  // Dense, or of results.
  static std::unique_ptr<TableOutput> open(const std::filesystem::path& path, const TableInfo& info, Remains remains);
  // It needs no file, so every rank may call it.
  static DeflatedChunk encode(const TableInfo& info, const Layout& layout, Index number, const Chunk& chunk,
                              Compression compression);
  virtual ~TableOutput() = default;

  // In the order of the index, on one thread at a time. The same receipts get the same places in every run.
  virtual Receipt::Places place(const Receipt& receipt) = 0;
  virtual const Descriptor& file() const = 0;

  virtual void keep() = 0;
  // Returns the statistics as the file has them.
  virtual Statistics commit(Statistics statistics, const EntrySource& smaller_tables) = 0;
};

}  // namespace ducktb
