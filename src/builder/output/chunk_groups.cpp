#include "builder/output/chunk_groups.h"

namespace ducktb {

ChunkGroups::ChunkGroups(const Layout& layout, const ChunkShape& shape, Source source, Encoder encoder)
    : layout_(layout),
      shape_(shape),
      source_(std::move(source)),
      encoder_(std::move(encoder)),
      chunks_per_placement_(layout.entries_per_placement() / layout.chunk_entries()),
      groups_per_placement_((chunks_per_placement_ + chunks_per_group - 1) / chunks_per_group) {}

ChunkGroups::Encoded ChunkGroups::encode(std::uint64_t group) const {
  const Index first = first_chunk(group) * shape_.entries;
  const Index entries = first_chunk(group + 1) * shape_.entries - first;
  thread_local Values values;
  values.reset(entries);
  source_(first, values);

  Encoded encoded;
  for (Index offset = 0; offset < entries; offset += shape_.entries) {
    encoded.census.add(layout_, first + offset, values, offset, shape_.entries);
    encoded.chunks.push_back(encoder_((first + offset) / shape_.entries, Chunk(shape_, values, offset)));
  }
  return encoded;
}

void ChunkGroups::Encoded::write_to(Bytes& out) const {
  put_array(out, census.serialize());
  put(out, chunks.size());
  for (const DeflatedChunk& chunk : chunks) {
    put(out, chunk.checksum);
    for (const Bytes& stream : chunk.streams) put_array(out, stream);
  }
}

ChunkGroups::Encoded ChunkGroups::Encoded::read_from(ByteReader& in) {
  Encoded encoded{{}, Census::deserialize(in.get_bytes())};
  encoded.chunks.resize(in.get<std::size_t>());
  for (DeflatedChunk& chunk : encoded.chunks) {
    chunk.checksum = in.get<std::uint64_t>();
    for (Bytes& stream : chunk.streams) stream = in.get_array<std::uint8_t>();
  }
  return encoded;
}

}  // namespace ducktb
