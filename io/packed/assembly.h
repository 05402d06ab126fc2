#pragma once

#include <functional>
#include <memory>

#include "io/packed/scenery.h"
#include "table/chunk.h"

namespace ducktb::packed {

// Gives the entries of the block with this number, counted over the whole index, or a dense chunk that holds them.
using BlockSource = std::function<std::shared_ptr<const Chunk>(Index block)>;

// A chunk with the bytes of a dense file. It asks for each block once, and for those of other chunks only to fill in
// the other orders of like pieces.
Chunk assemble_chunk(const Scenery& scenery, const ChunkShape& shape, Index number, const BlockSource& source);

}  // namespace ducktb::packed
