#pragma once

#include <functional>

#include "io/deflate/chunk_codec.h"
#include "table/statistics.h"

namespace ducktb {

// A table's chunks in groups, each of which one task assembles, counts and encodes.
class ChunkGroups {
 public:
  // Fills values[0], values[1] and so on, which are all draws, with the entries from `first` on.
  using Source = std::function<void(Index first, Values& values)>;
  using Encoder = std::function<DeflatedChunk(Index number, const Chunk& chunk)>;

  struct Encoded {
    std::vector<DeflatedChunk> chunks;
    Census census;

    // For the way between ranks.
    void write_to(Bytes& out) const;
    static Encoded read_from(ByteReader& in);
  };

  ChunkGroups(const Layout& layout, const ChunkShape& shape, Source source, Encoder encoder);

  std::uint64_t size() const { return layout_.chunks() / chunks_per_placement_ * groups_per_placement_; }
  // Safe from many threads.
  Encoded encode(std::uint64_t group) const;

 private:
  static constexpr Index chunks_per_group = 8;

  Index first_chunk(std::uint64_t group) const {
    return group / groups_per_placement_ * chunks_per_placement_ + group % groups_per_placement_ * chunks_per_group;
  }

  const Layout& layout_;
  ChunkShape shape_;
  Source source_;
  Encoder encoder_;
  Index chunks_per_placement_;
  Index groups_per_placement_;
};

}  // namespace ducktb
