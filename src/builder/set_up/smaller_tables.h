#pragma once

#include <map>

#include "builder/options.h"
#include "builder/set_up/successor_chunks.h"
#include "probe/tablebase.h"

namespace ducktb {

// The finished tables that a build reads.
class SmallerTables final : public EntrySource, public ChunkFiles {
 public:
  SmallerTables(const BuildOptions& options, std::size_t cache_bytes)
      : dir_(options.dir), tables_({options.dir}, options.variant, options.metric, cache_bytes) {}

  // As TableInfo::sources has them. It waits for a file that another machine has just finished, and opens each.
  std::map<std::string, std::uint64_t> checksums_for(const Material& material) const;
  ChunkCache& cache() const { return tables_.cache(); }

  Entry stored_entry(const Position& position) const override { return Successors(tables_).stored_entry(position); }
  const Layout& layout_of(const Material& material) const override { return Successors(tables_).layout_of(material); }
  Chunk read_chunk(const Layout& layout, Index number) const override;

 private:
  std::filesystem::path dir_;
  Tablebase tables_;
};

}  // namespace ducktb
