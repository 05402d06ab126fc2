#include "io/packed/packed_file.h"

#include <fmt/format.h>

#include <stdexcept>

#include "io/packed/block_coder.h"
#include "io/packed/record.h"

namespace ducktb {
namespace {

std::uint64_t number_in_list(ByteSpan numbers, Index place) {
  return ByteReader(numbers.subspan(place * sizeof(std::uint64_t))).get<std::uint64_t>();
}

}  // namespace

PackedFile::PackedFile(const std::filesystem::path& path)
    : file_(path, packed_version), layout_(info().variant, info().material), scenery_(info().variant, layout_) {
  if (file_.notes().size() != sizeof(PackedNotes) || info().metric == Metric::wdl) reject_damaged(path, "attributes");
  read_body();
}

void PackedFile::read_body() {
  const auto notes = ByteReader(file_.notes()).get<PackedNotes>();
  const ByteSpan body = file_.body();
  const std::size_t checksum_bytes = layout_.chunks() * sizeof(std::uint64_t);
  const std::size_t list_bytes = checksum_bytes + checksum_bytes / 2;
  if (notes.stored_side > black || list_bytes > body.size() || notes.model_bytes > body.size() - list_bytes)
    reject_damaged(file_.path(), "attributes");
  first_stored_ = notes.stored_side * layout_.entries_per_side();
  records_ = body.first(body.size() - list_bytes).subspan(notes.model_bytes);
  record_ends_ = body.last(list_bytes).first(checksum_bytes / 2);
  chunk_checksums_ = body.last(checksum_bytes);
  model_checksum_ = notes.model_checksum;

  const ByteSpan model = body.first(notes.model_bytes);
  if (checksum_of(model) != notes.model_checksum || !model_.load(model)) reject_damaged(file_.path(), "model");
}

void PackedFile::check_checksums() const {
  if (checksum_of(chunk_checksums_) != info().checksum) reject_damaged(file_.path(), "chunk_checksums");
}

ByteSpan PackedFile::block_bytes(Index block) const {
  const int bits = packed::block_bits(layout_);
  if (!stores(block << bits)) throw std::out_of_range("a packed file was asked for the side that it leaves out");
  const Index blocks = layout_.chunk_entries() >> bits;
  const Index chunk = block / blocks;
  const Index place = chunk - (first_stored_ >> layout_.chunk_bits());
  const std::uint64_t start = place == 0 ? 0 : number_in_list(record_ends_, place - 1);
  const std::uint64_t end = number_in_list(record_ends_, place);
  if (start == end && !scenery_.has_coded(chunk << layout_.chunk_bits(), layout_.chunk_entries())) return {};
  if (start <= end && end <= records_.size()) {
    const ByteSpan record = records_.subspan(start, end - start);
    if (const auto bytes =
            packed::block_in_record(record, packed::record_seal(model_checksum_, chunk), blocks, block % blocks))
      return *bytes;
  }
  reject_damaged(file_.path(), fmt::format("chunk {}", chunk));
}

void PackedFile::check_chunk(Index chunk) const {
  if (chunk == 0) check_checksums();
  const Index first = chunk << layout_.chunk_bits();
  if (stores(first)) block_bytes(first >> packed::block_bits(layout_));
}

Chunk PackedFile::read_block(Index block, std::size_t entries) const {
  const Index first = block << packed::block_bits(layout_);
  return {{entries, info().score_bytes, scenery_.has_duck()},
          packed::decode_block(model_, scenery_, first, entries, block_bytes(block))};
}

Chunk PackedFile::read_chunk(Index chunk) const {
  const auto decode = [this](Index block) {
    return std::make_shared<const Chunk>(read_block(block, packed::block_entries(layout_)));
  };
  return checked(chunk, packed::assemble_chunk(scenery_, chunk_shape(info(), layout_), chunk, decode));
}

Chunk PackedFile::checked(Index number, Chunk chunk) const {
  if (number == 0) check_checksums();
  if (chunk.checksum() != number_in_list(chunk_checksums_, number))
    reject_damaged(file_.path(), fmt::format("chunk {}", number));
  return chunk;
}

}  // namespace ducktb
