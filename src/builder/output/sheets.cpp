#include "builder/output/sheets.h"

#include <algorithm>

#include "builder/solve/tiling.h"

namespace ducktb {

Sheets::Sheets(const Layout& layout, const ChunkShape& shape, SavedWork& work)
    : layout_(layout),
      shape_(shape),
      work_(work),
      chunks_per_placement_(layout.entries_per_placement() / layout.chunk_entries()),
      sheets_per_placement_((chunks_per_placement_ + chunks_per_sheet - 1) / chunks_per_sheet) {}

std::vector<DeflatedChunk> Sheets::compress(std::uint64_t sheet, const Source& source, Compression compression) const {
  const Index first = first_chunk(sheet) * shape_.entries;
  const Index entries = first_chunk(sheet + 1) * shape_.entries - first;
  thread_local Values values;
  values.reset(entries);
  source(first, values);

  Census census;
  std::vector<DeflatedChunk> chunks;
  for (Index offset = 0; offset < entries; offset += shape_.entries) {
    census.add(layout_, first + offset, values, offset, shape_.entries);
    chunks.push_back(deflate_chunk(Chunk(shape_, values, offset), compression));
  }
  work_.count(census);
  return chunks;
}

void Sheets::save(std::uint64_t sheet, std::span<const DeflatedChunk> chunks) const {
  thread_local Bytes saved;
  saved.clear();
  for (const DeflatedChunk& chunk : chunks) {
    put(saved, chunk.checksum);
    for (const Bytes& stream : chunk.streams) put_array(saved, stream);
  }
  work_.journal().append(sheet_key(sheet), saved);
}

std::vector<DeflatedChunk> Sheets::read(std::uint64_t sheet) const {
  const Bytes saved = work_.journal().read(sheet_key(sheet));
  std::vector<DeflatedChunk> chunks;
  for (ByteReader reader(saved); !reader.done();) {
    DeflatedChunk& chunk = chunks.emplace_back();
    chunk.checksum = reader.get<std::uint64_t>();
    for (Bytes& stream : chunk.streams) {
      const ByteSpan bytes = reader.get_bytes();
      stream.assign(bytes.begin(), bytes.end());
    }
  }
  if (chunks.size() != first_chunk(sheet + 1) - first_chunk(sheet)) throw DamagedJournal("saved chunks are missing");
  return chunks;
}

}  // namespace ducktb
