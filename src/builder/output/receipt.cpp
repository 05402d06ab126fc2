#include "builder/output/receipt.h"

#include <algorithm>

namespace ducktb {
namespace {

// In the place of a chunk's count of streams.
constexpr std::uint8_t copy_follows = 255;

}  // namespace

Bytes Receipt::of(std::span<const DeflatedChunk> chunks) {
  Bytes bytes;
  for (const DeflatedChunk& chunk : chunks) {
    const std::span streams(chunk.streams.begin(), std::ranges::find_if(chunk.streams, &Bytes::empty));
    put(bytes, chunk.checksum);
    put(bytes, static_cast<std::uint8_t>(streams.size()));
    for (const Bytes& stream : streams) {
      put(bytes, static_cast<std::uint32_t>(stream.size()));
      put(bytes, checksum_of(stream));
    }
  }
  return bytes;
}

Bytes Receipt::with_copies_of(std::span<const DeflatedChunk> chunks) {
  Bytes bytes;
  for (const DeflatedChunk& chunk : chunks) {
    put(bytes, chunk.checksum);
    put(bytes, copy_follows);
    put_array(bytes, chunk.streams[0]);
  }
  return bytes;
}

Receipt::Receipt(ByteSpan bytes) {
  for (ByteReader reader(bytes); !reader.done();) {
    Item& item = items.emplace_back();
    item.checksum = reader.get<std::uint64_t>();
    const auto streams = reader.get<std::uint8_t>();
    if (streams == copy_follows) {
      item.copy = reader.get_bytes();
      continue;
    }
    for (std::size_t stream = 0; stream < streams; ++stream) {
      item.sizes.at(stream) = reader.get<std::uint32_t>();
      item.hashes.at(stream) = reader.get<std::uint64_t>();
    }
  }
}

bool Receipt::is_borne_out(const Descriptor& file, const Places& places) const {
  auto place = places.begin();
  for (const Item& item : items) {
    for (std::size_t stream = 0; stream < item.sizes.size() && item.sizes[stream] != 0; ++stream) {
      Bytes bytes(item.sizes[stream]);
      if (!file.read(*place++, bytes) || checksum_of(bytes) != item.hashes[stream]) return false;
    }
  }
  return true;
}

}  // namespace ducktb
