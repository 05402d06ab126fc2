#pragma once

#include <array>

#include "base/bytes.h"
#include "table/chunk.h"

namespace ducktb {

// A packed table is a file of its own kind, with no deflated chunks.
enum class Compression : std::uint8_t { fast, best, packed };

// A chunk as the file holds it: a zlib stream for each dataset that the shape has.
struct DeflatedChunk {
  std::uint64_t checksum = 0;
  std::array<Bytes, 3> streams;
};

// Both are safe from many threads, and give the same bytes on every machine.
DeflatedChunk deflate_chunk(const Chunk& chunk, Compression compression);
// False if a stream is damaged, has the wrong length, or the checksum differs.
bool inflate_chunk(const DeflatedChunk& packed, Chunk& chunk);

}  // namespace ducktb
