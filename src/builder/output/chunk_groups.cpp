#include "builder/output/chunk_groups.h"

#include <algorithm>

#include "builder/output/table_output.h"

namespace ducktb {

ChunkGroups::ChunkGroups(const TableInfo& info, const Layout& layout, Compression compression)
    : info_(info),
      layout_(layout),
      compression_(compression),
      per_placement_((layout.entries_per_placement() + most_entries() - 1) / most_entries()) {}

std::uint64_t ChunkGroups::per_thread() const {
  const Index entries = Index{1} << (compression_ == Compression::best ? 19 : 20);
  return std::clamp<Index>(entries / first_entry(1), 2, 16);
}

EncodedGroup ChunkGroups::encode(std::uint64_t group, const Values& values) const {
  const ChunkShape shape = chunk_shape(info_, layout_);
  const Index first = first_entry(group);
  EncodedGroup encoded;
  for (Index offset = 0; offset < values.score.size(); offset += shape.entries) {
    encoded.census.add(layout_, first + offset, values, offset, shape.entries);
    encoded.chunks.push_back(TableOutput::encode(info_, layout_, (first + offset) / shape.entries,
                                                 Chunk(shape, values, offset), compression_));
  }
  return encoded;
}

}  // namespace ducktb
