#pragma once

#include <memory>

#include "kernels/merge.h"
#include "table/chunk.h"
#include "table/layout.h"

namespace ducktb {

// Gives stored entries by the chunk too.
class ChunkSource : public EntrySource {
 public:
  // The material may be either way round. The layout lives as long as the source.
  virtual const Layout& layout_of(const Material& material) const = 0;
  // `layout` is one that layout_of() gave.
  virtual std::shared_ptr<const Chunk> chunk_of(const Layout& layout, Index number) const = 0;
};

}  // namespace ducktb
