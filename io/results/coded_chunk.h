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

struct Correction {
  std::uint16_t offset;
  Label label;
  Label predicted;
};

// The corrections are in rising order of offset.
Bytes write_coded_chunk(const Tree& tree, std::span<const Correction> corrections, std::size_t entries);

// What is the same for all chunks of a file.
struct Coding {
  const Layout& layout;
  bool duck;
  std::vector<Question> questions;
};

// Reads any bytes safely, if 8 more follow them. It gives nothing if they are no chunk.
class CodedChunk {
 public:
  CodedChunk(const Coding& coding, ByteSpan bytes);

  // `index` is that of a position in this chunk. It allocates nothing.
  std::optional<Entry> entry(Index index) const { return entry(index, coding_.layout.men_at(index)); }
  std::optional<Entry> entry(Index index, const Position& men) const;
  std::optional<Chunk> chunk(Index number) const;

 private:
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
  std::optional<Tree> tree() const;
  std::optional<Label> corrected(Label predicted, std::size_t rank) const;
  bool correct(std::span<Label> labels) const;

  const Coding& coding_;
  bool sound_ = false;
  unsigned node_count_ = 0;
  unsigned orders_ = 0;
  unsigned block_bits_ = 0;
  ByteSpan nodes_;
  Words leaves_;
  Words palette_;
  Words lengths_;
  ByteSpan blocks_;
};

}  // namespace ducktb::results
