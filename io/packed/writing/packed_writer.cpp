#include "io/packed/writing/packed_writer.h"

#include <stdexcept>

#include "io/packed/block_coder.h"
#include "io/packed/record.h"

namespace ducktb {
namespace {

ByteSpan bytes_of_list(std::span<const std::uint64_t> numbers) {
  return {reinterpret_cast<const std::uint8_t*>(numbers.data()), numbers.size_bytes()};
}

}  // namespace

std::optional<Bytes> encode_packed_record(const packed::Scenery& scenery, const packed::Model& model,
                                          std::uint64_t model_checksum, Index number, const Chunk& chunk) {
  const Index entries = scenery.layout().chunk_entries();
  const Index block_entries = packed::block_entries(scenery.layout());
  const Index first = number * entries;
  if (!scenery.has_rising(first, entries)) return Bytes();

  std::vector<Bytes> blocks(entries / block_entries);
  Values values;
  values.reset(entries);
  for (Index offset = 0; offset < entries; offset += block_entries)
    if (scenery.has_rising(first + offset, block_entries))
      blocks[offset / block_entries] = packed::encode_block(model, scenery, first + offset, chunk, values);
  if (!packed::agrees_where_rising(scenery, number, values, chunk)) return std::nullopt;
  if (!scenery.has_coded(first, entries)) return Bytes();
  return packed::make_record(blocks, packed::record_seal(model_checksum, number));
}

PackedWriter::PackedWriter(const std::filesystem::path& path, const packed::Scenery& scenery, Color stored_side,
                           packed::Model model, Remains remains)
    : scenery_(scenery), model_(std::move(model)), output_(path, remains) {
  const Bytes model_bytes = model_.serialize();
  notes_ = {stored_side, model_bytes.size(), checksum_of(model_bytes)};
  write(compact_head(TableKind::packed, packed_version));
  write(model_bytes);
}

void PackedWriter::write(ByteSpan bytes) {
  file().write(written_, bytes);
  written_ += bytes.size();
}

std::uint64_t PackedWriter::reserve(std::uint64_t bytes) {
  written_ += bytes;
  record_ends_.push_back(written_ - compact_head_bytes - notes_.model_bytes);
  return written_ - bytes;
}

std::uint64_t PackedWriter::commit(TableInfo info, std::span<const std::uint64_t> chunk_checksums) {
  if (2 * record_ends_.size() != scenery_.layout().chunks() || chunk_checksums.size() != scenery_.layout().chunks())
    throw std::logic_error("a packed file got a wrong count of chunks");
  info.checksum = table_checksum(chunk_checksums);
  write(bytes_of_list(record_ends_));
  write(bytes_of_list(chunk_checksums));
  Bytes notes;
  put(notes, notes_);
  write(compact_tail(info, written_ - compact_head_bytes, notes));
  file().resize(written_);
  output_.commit();
  return info.checksum;
}

}  // namespace ducktb
