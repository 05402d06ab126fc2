#include "probe/packed/packed_table.h"

#include <map>
#include <utility>

#include "io/packed/block_coder.h"
#include "kernels/runs/chunk_merge.h"

namespace ducktb {
namespace {

constexpr std::size_t parts_per_block = 4;

// The merge of a chunk asks for single entries where there is en passant, and for most of a chunk's if for any. So
// those of the side that is left out are merged by the chunk too.
class WholeChunks final : public ChunkSource {
 public:
  WholeChunks(const ChunkSource& tables, Rules rules) : tables_(tables), rules_(rules) {}

  const Layout& layout_of(const Material& material) const override { return tables_.layout_of(material); }
  std::shared_ptr<const Chunk> chunk_of(const Layout& layout, Index number) const override {
    return tables_.chunk_of(layout, number);
  }

  Entry stored_entry(const Position& position) const override {
    const Layout& layout = layout_of(Material::of(position));
    const std::optional<Location> location = layout.locate(position);
    if (!location) return touching_kings(rules_);
    const Index number = location->index >> layout.chunk_bits();
    std::shared_ptr<const Chunk>& chunk = held_[{&layout, number}];
    if (!chunk) chunk = chunk_of(layout, number);
    return location->symmetry.inverse()((*chunk)[location->index & (layout.chunk_entries() - 1)]);
  }

 private:
  const ChunkSource& tables_;
  Rules rules_;
  mutable std::map<std::pair<const Layout*, Index>, std::shared_ptr<const Chunk>> held_;
};

}  // namespace

PackedTable::PackedTable(const PackedFile& file, const ChunkSource& tables, ChunkCache& cache)
    : file_(file),
      tables_(tables),
      block_entries_(packed::block_entries(file.layout())),
      part_entries_(block_entries_ / parts_per_block),
      first_block_(file.first_stored() / block_entries_),
      beginnings_(cache, file.layout().entries_per_side() / part_entries_, [this](Index number) {
        return file_.read_block(first_block_ + number / parts_per_block,
                                (number % parts_per_block + 1) * part_entries_);
      }) {}

Entry PackedTable::entry(const Position& position, const Location& location) const {
  if (!file_.stores(location.index))
    return Evaluator(file_.info().variant, file_.info().metric, tables_).derive(position);
  return location.symmetry.inverse()(stored_entry(file_.scenery().in_rising_order(location.index)));
}

Entry PackedTable::stored_entry(Index index) const {
  const std::size_t offset = index & (block_entries_ - 1);
  const Index needed = (index - file_.first_stored()) / part_entries_;
  const Index shortest = needed & ~(parts_per_block - 1);
  const Index whole = shortest + parts_per_block - 1;
  Entry entry;
  for (Index number = whole + 1; number-- > needed;)
    if (beginnings_.read(number, offset, entry)) return entry;
  // A block that is wanted for a second time will be for a third.
  for (Index number = shortest; number < needed; ++number)
    if (beginnings_.read(number, 0, entry)) return beginnings_.entry(whole, offset);
  return beginnings_.entry(needed, offset);
}

Chunk PackedTable::stored_chunk(Index number) const {
  if (!file_.scenery().has_like_pieces()) return file_.read_chunk(number);
  // Other chunks will need these blocks too.
  const auto cached = [this](Index block) {
    return beginnings_.chunk((block - first_block_ + 1) * parts_per_block - 1);
  };
  const ChunkShape shape = chunk_shape(file_.info(), file_.layout());
  return file_.checked(number, packed::assemble_chunk(file_.scenery(), shape, number, cached));
}

Chunk PackedTable::chunk(Index number) const {
  const Layout& layout = file_.layout();
  if (file_.stores(number << layout.chunk_bits())) return stored_chunk(number);
  const TableInfo& info = file_.info();
  const Values values =
      merge_chunk(info.variant, info.metric, WholeChunks(tables_, info.variant.rules), layout, number);
  return file_.checked(number, Chunk(chunk_shape(info, layout), values));
}

}  // namespace ducktb
