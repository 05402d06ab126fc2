#pragma once

#include <array>
#include <vector>

#include "base/bytes.h"
#include "io/deflate/bit_writer.h"

namespace ducktb {

// An entry is most like those one step away along an axis, so matches are sought there alone.
constexpr std::array<int, 4> match_distances{0, 1, 64, 4096};

// Its high byte is 0 for a literal, with the value below, or an index into match_distances, with the length below.
using Token = std::uint16_t;
constexpr std::size_t token_kinds = 256 * match_distances.size();

constexpr std::size_t longest_plane = 32768;

// The plane has a multiple of 64 bytes. The tokens last until this thread's next call.
std::span<const Token> tokenize(ByteSpan plane);

void put_tokens(std::span<const Token> tokens, const std::array<Codeword, token_kinds>& words, BitWriter& writer);

}  // namespace ducktb
