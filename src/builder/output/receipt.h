#pragma once

#include <vector>

#include "io/deflate/chunk_codec.h"
#include "io/posix/descriptor.h"

namespace ducktb {

// What the leader must know of a group of chunks to place them, and a later run to check that they are in the file.
struct Receipt {
  struct Item {
    std::uint64_t checksum = 0;
    std::array<std::uint64_t, 3> sizes{};  // those that are not 0 come first
    std::array<std::uint64_t, 3> hashes{};
    ByteSpan copy;  // the chunk's one stream, if the leader is to write it; then it has no sizes
  };
  // The offsets of the streams that have sizes.
  using Places = std::vector<std::uint64_t>;

  static Bytes of(std::span<const DeflatedChunk> chunks);
  static Bytes with_copies_of(std::span<const DeflatedChunk> chunks);
  // The copies point into the bytes.
  explicit Receipt(ByteSpan bytes);

  // Safe from many threads.
  bool is_borne_out(const Descriptor& file, const Places& places) const;

  std::vector<Item> items;
};

}  // namespace ducktb
