#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ducktb {

// Bits in the order that deflate sends them: the first is the lowest.
struct Codeword {
  std::uint32_t bits = 0;
  std::uint32_t length = 0;

  Codeword followed_by(Codeword next) const { return {bits | next.bits << length, length + next.length}; }
};

// A complete canonical code, as RFC 1951 defines it. Symbols that never occur get no word, but at least two get one.
std::vector<Codeword> huffman_code(std::span<const std::uint32_t> counts, unsigned longest);

}  // namespace ducktb
