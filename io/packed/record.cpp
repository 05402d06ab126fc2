#include "io/packed/record.h"

#include <limits>

#include "table/chunk.h"

namespace ducktb::packed {
namespace {

using BlockSize = std::uint16_t;

}  // namespace

Bytes make_record(std::span<const Bytes> blocks, std::uint64_t seal) {
  Bytes record(sizeof seal);
  for (const Bytes& block : blocks.first(blocks.size() - 1)) {
    if (block.size() > std::numeric_limits<BlockSize>::max())
      throw std::length_error("a block takes 128 bits an entry");
    put(record, static_cast<BlockSize>(block.size()));
  }
  for (const Bytes& block : blocks) record.insert(record.end(), block.begin(), block.end());
  const std::uint64_t checksum = checksum_of(ByteSpan(record).subspan(sizeof seal)) ^ seal;
  std::memcpy(record.data(), &checksum, sizeof checksum);
  return record;
}

std::optional<ByteSpan> block_in_record(ByteSpan record, std::uint64_t seal, std::size_t blocks, std::size_t block) {
  const std::size_t head = sizeof seal + (blocks - 1) * sizeof(BlockSize);
  if (record.size() < head) return std::nullopt;
  ByteReader reader(record);
  if (reader.get<std::uint64_t>() != (checksum_of(record.subspan(sizeof seal)) ^ seal)) return std::nullopt;
  std::size_t start = head;
  for (std::size_t before = 0; before < block; ++before) start += reader.get<BlockSize>();
  const std::size_t end = block + 1 < blocks ? start + reader.get<BlockSize>() : record.size();
  if (start > end || end > record.size()) return std::nullopt;
  return record.subspan(start, end - start);
}

}  // namespace ducktb::packed
