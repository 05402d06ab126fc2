#pragma once

#include <optional>
#include <span>

#include "base/bytes.h"
#include "table/layout.h"

namespace ducktb::results {

// Where the chunks of a file lie: the length of each, and the start of every 32nd. It is small, because a probe that
// has to wait for it cannot yet ask for its chunk.
class Directory {
 public:
  using Length = std::uint16_t;

  static Bytes of(std::span<const Length> lengths);
  static std::size_t bytes_for(Index chunks) { return groups(chunks) * (group * sizeof(Length) + 8) + 8; }

  Directory() = default;
  // The directory is the end of the body, which is long enough for it.
  Directory(ByteSpan body, Index chunks);

  // Asks the memory for what find() will read, and for a place near the chunk, whose page it then knows sooner.
  void prefetch(Index chunk) const;
  // Empty if the chunk would lie outside the file's.
  std::optional<ByteSpan> find(Index chunk) const;
  // Whether the chunk's group ends where the next one starts.
  bool adds_up(Index chunk) const;

 private:
  static constexpr std::size_t group = 32;
  static Index groups(Index chunks) { return (chunks + group - 1) / group; }

  std::uint64_t start_of_group(Index number) const;
  std::uint64_t start_in_group(Index number, std::size_t place) const;

  ByteSpan chunks_;
  ByteSpan lengths_;
  ByteSpan starts_;
};

}  // namespace ducktb::results
