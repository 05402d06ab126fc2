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

PackedWriter::PackedWriter(const std::filesystem::path& path, TableInfo info, const packed::Scenery& scenery,
                           Color stored_side, packed::Model model)
    : info_(std::move(info)), scenery_(scenery), model_(std::move(model)), output_(path) {
  const Bytes model_bytes = model_.serialize();
  notes_ = {stored_side, model_bytes.size(), checksum_of(model_bytes)};
  write(compact_head(TableKind::packed, packed_version));
  write(model_bytes);
}

void PackedWriter::write(ByteSpan bytes) {
  output_.temporary().write(written_, bytes);
  written_ += bytes.size();
}

PackedChunk PackedWriter::encode(Index chunk, const packed::ChunkReader& read) const {
  const Layout& layout = scenery_.layout();
  const std::shared_ptr<const Chunk> dense = read(chunk);
  ChunkShape block_shape = dense->shape();
  block_shape.entries = packed::block_entries(layout);
  const Index blocks = layout.chunk_entries() / block_shape.entries;

  std::vector<Bytes> coded;
  std::vector<std::shared_ptr<const Chunk>> decoded;
  for (Index block = chunk * blocks; block < (chunk + 1) * blocks; ++block) {
    packed::CodedBlock result = packed::encode_block(model_, scenery_, block * block_shape.entries, *dense);
    coded.push_back(std::move(result.bytes));
    decoded.push_back(std::make_shared<const Chunk>(block_shape, result.values));
  }
  // The entries that come from other chunks are proved with those.
  const auto source = [&](Index block) {
    return block / blocks == chunk ? decoded[block % blocks] : read(block / blocks);
  };
  return {packed::make_record(coded, packed::record_seal(info_.checksum, chunk)),
          packed::assemble_chunk(scenery_, dense->shape(), chunk, source).checksum()};
}

void PackedWriter::append(const PackedChunk& chunk) {
  write(chunk.record);
  record_ends_.push_back(written_ - compact_head_bytes - notes_.model_bytes);
}

void PackedWriter::commit(std::span<const std::uint64_t> chunk_checksums) {
  if (2 * record_ends_.size() != scenery_.layout().chunks() || table_checksum(chunk_checksums) != info_.checksum)
    throw std::logic_error("a packed file got the wrong chunks");
  write(bytes_of_list(record_ends_));
  write(bytes_of_list(chunk_checksums));
  Bytes notes;
  put(notes, notes_);
  write(compact_tail(info_, written_ - compact_head_bytes, notes));
  output_.commit();
}

}  // namespace ducktb
