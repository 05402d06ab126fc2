#pragma once

#include <optional>

#include "probe/tablebase.h"

namespace ducktb {

// A table's successors. Under the 50-move rule a smaller table counts by its results alone, so its dtz table and its
// results serve alike.
class Successors final : public ChunkSource {
 public:
  Successors(const std::vector<std::filesystem::path>& places, const Variant& variant, Metric metric,
             std::size_t cache_bytes);

  // Those of the metric asked for.
  const Tablebase& tables() const { return tables_; }
  bool has(const Material& material) const { return holder_of(material).has(material); }

  Entry stored_entry(const Position& position) const override;
  const Layout& layout_of(const Material& material) const override { return holder_of(material).layout_of(material); }
  std::shared_ptr<const Chunk> chunk_of(const Layout& layout, Index number) const override {
    return holder_of(layout.material()).chunk_of(layout, number);
  }

 private:
  const Tablebase& holder_of(const Material& material) const;

  std::shared_ptr<TableMemory> memory_;
  Tablebase tables_;
  std::optional<Tablebase> stand_ins_;
  std::vector<Material> only_as_stand_ins_;  // either way round, sorted
};

// What is wrong with the checksums that a table records for its smaller tables. It holds them against those that are
// there.
std::vector<std::string> source_problems(const std::vector<std::filesystem::path>& places, const Variant& variant,
                                         const TableInfo& info);

}  // namespace ducktb
