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

// Whether `values` would give this chunk its very bytes, if they were taken only where like pieces rise.
bool agrees_where_rising(const Scenery& scenery, Index number, const Values& values, const Chunk& dense);

}  // namespace ducktb::packed
