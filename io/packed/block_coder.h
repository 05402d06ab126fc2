#pragma once

#include <algorithm>

#include "base/bytes.h"
#include "io/packed/model.h"
#include "io/packed/scenery.h"
#include "table/chunk.h"

// A block is a run of entries that is coded by itself: as a rule, the last two men on all their squares.

namespace ducktb::packed {

// With five men and no pawn a best move touches some hundreds of blocks, so they are smaller. That costs them up to
// 6 % in size, which would be more with pawns, and matters more than time with six men.
inline int block_bits(const Layout& layout) {
  return std::min(layout.pawns() == 0 && layout.pieces() == 3 ? 10 : 12, layout.chunk_bits());
}
inline Index block_entries(const Layout& layout) { return Index{1} << block_bits(layout); }

// `first` is the index of the block's first entry, and `chunk` is the one that holds it. The same places of `values`,
// which are draws, get what decode_block() will give. That differs from the chunk if its entries break the rules.
Bytes encode_block(const Model& model, const Scenery& scenery, Index first, const Chunk& chunk, Values& values);

// The block's first entries, a multiple of 64. A second order of like pieces gets draws. Any bytes give some values.
Values decode_block(const Model& model, const Scenery& scenery, Index first, std::size_t entries, ByteSpan bytes);

}  // namespace ducktb::packed
