#pragma once

#include "base/bytes.h"

namespace ducktb {

// Writes a plain zlib stream, with a deflate block for each plane of `plane_size` bytes. It knows where a table's
// matches lie, and so is faster than a general encoder at the same size; docs/performance.md compares them.
Bytes deflate_planes(ByteSpan bytes, std::size_t plane_size);

}  // namespace ducktb
