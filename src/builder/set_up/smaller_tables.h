#pragma once

#include <map>

#include "builder/options.h"
#include "builder/set_up/successor_chunks.h"
#include "probe/table_memory.h"
#include "probe/tablebase.h"

namespace ducktb {

// The finished tables that a build reads. Under dtz a results file will do, since a capture or promotion resets the
// count.
class SmallerTables final : public EntrySource, public ChunkFiles {
 public:
  SmallerTables(const BuildOptions& options, std::size_t cache_bytes);

  // As TableInfo::sources has them. It waits for a file that another machine has just finished.
  std::map<std::string, std::uint64_t> checksums_for(const Material& material) const;
  ChunkCache& cache() const { return memory_->cache(); }

  Entry stored_entry(const Position& position) const override;
  const Layout& layout_of(const Material& material) const override { return holder(material).layout_of(material); }
  Chunk read_chunk(const Layout& layout, Index number) const override;

 private:
  const Tablebase& holder(const Material& material) const;

  const BuildOptions& options_;
  std::shared_ptr<TableMemory> memory_;
  Tablebase own_;
  std::optional<Tablebase> results_;
};

}  // namespace ducktb
