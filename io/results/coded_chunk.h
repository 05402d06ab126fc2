#pragma once

#include <optional>

#include "base/bytes.h"
#include "io/results/tree.h"
#include "table/chunk.h"

// One chunk as a results file holds it: a tree of questions that predicts each entry, and corrections in blocks.
// docs/results-format.md specifies it.

namespace ducktb::results {

// A block has 2 to the power of so many entries.
constexpr unsigned least_block_bits = 8;
constexpr unsigned most_block_bits = 12;
// A chunk is a head and sections of blocks. Each such part ends in a check, so a probe reads no more than two.
constexpr std::size_t most_blocks_in_a_section = 8;
using PartCheck = std::uint32_t;

struct Correction {
  std::uint16_t offset;
  Label label;
  Label predicted;
};

// The corrections are in rising order of offset. The checks are left to seal_chunk().
Bytes write_coded_chunk(const Tree& tree, std::span<const Correction> corrections, std::size_t entries);

// What is the same for all chunks of a file.
struct Coding {
  const Layout& layout;
  bool duck;
  std::vector<Question> questions;
};

// A probe mostly waits for memory, so it asks for several lines at once.
inline void prefetch_bytes(ByteSpan bytes) {
  for (std::size_t line = 0; line < bytes.size(); line += 64) __builtin_prefetch(&bytes[line]);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back());
}

// Fills in the checks. With the number in them, no chunk passes for another.
void seal_chunk(const Coding& coding, Index number, std::span<std::uint8_t> bytes);

// Reads any bytes safely, if 8 more follow them. It gives nothing if those that it needs are damaged.
class CodedChunk {
 public:
  CodedChunk(const Coding& coding, Index number, ByteSpan bytes);

  // `index` is that of a position in this chunk. It allocates nothing.
  std::optional<Entry> entry(Index index) const { return entry(index, coding_.layout.men_at(index)); }
  std::optional<Entry> entry(Index index, const Position& men) const;
  std::optional<Chunk> chunk() const;
  // Whether all its bytes pass their checks.
  bool is_intact() const;

 private:
  friend void seal_chunk(const Coding& coding, Index number, std::span<std::uint8_t> bytes);
  class Corrections;
  // Two-byte numbers, at any address.
  struct Words {
    ByteSpan bytes;
    std::size_t size() const { return bytes.size() / 2; }
    std::uint16_t operator[](std::size_t at) const {
      return static_cast<std::uint16_t>(bytes[2 * at] | bytes[2 * at + 1] << 8);
    }
  };

  TreeNode node(std::size_t at) const { return {nodes_[3 * at], {nodes_[3 * at + 1], nodes_[3 * at + 2]}}; }
  // With its check, and empty if it has no corrections.
  std::optional<ByteSpan> section(std::size_t number) const;
  // The head is part 0, and the sections follow.
  PartCheck check_of(ByteSpan part, std::size_t part_number) const;
  bool passes(ByteSpan part, std::size_t part_number) const;
  std::optional<Label> prediction(const Squares& squares, Bitboard occupied) const;
  std::optional<Tree> tree() const;
  std::optional<Label> corrected(Label predicted, std::size_t rank) const;
  bool correct(std::span<Label> labels) const;

  const Coding& coding_;
  Index number_;
  unsigned node_count_ = 0;
  unsigned orders_ = 0;
  unsigned block_bits_ = 0;
  std::size_t section_blocks_ = 0;
  ByteSpan head_;  // empty if the bytes are too few for it
  ByteSpan nodes_;
  Words leaves_;
  Words palette_;
  Words lengths_;  // of the sections
  ByteSpan sections_;
};

}  // namespace ducktb::results
