#pragma once

#include "io/table_file.h"
#include "kernels/merge.h"
#include "probe/chunk_cache.h"

namespace ducktb {

// Serves the table that has no name yet, beside its smaller ones.
class UnfinishedTable final : public EntrySource {
 public:
  UnfinishedTable(const TableInfo& info, std::function<Chunk(Index)> read_chunk, const EntrySource& smaller_tables)
      : layout_(info.variant, info.material),
        chunks_(cache_, layout_.chunks(), std::move(read_chunk)),
        smaller_tables_(smaller_tables) {}

  Entry stored_entry(const Position& position) const override {
    if (Material::of(position).canonical() != layout_.material()) return smaller_tables_.stored_entry(position);
    const std::optional<Location> location = layout_.locate(position);
    if (!location) return touching_kings(Rules::duck);
    const Index index = location->index;
    return location->symmetry.inverse()(chunks_.entry(index >> layout_.chunk_bits(), index % layout_.chunk_entries()));
  }

 private:
  Layout layout_;
  ChunkCache cache_{1 << 20};
  CachedChunks chunks_;
  const EntrySource& smaller_tables_;
};

}  // namespace ducktb
