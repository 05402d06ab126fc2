#pragma once

#include "io/packed/packed_file.h"
#include "probe/tablebase.h"

// For work that goes through all the chunks of a table.

namespace ducktb {

// Past the cache, unless the table is packed: then the chunks of each side are needed for those of the other.
inline std::shared_ptr<const Chunk> read_once(const Tablebase& tables, const TableFile& table, Index number) {
  if (table.kind() == TableKind::packed) return tables.chunk(table, number);
  return std::make_shared<Chunk>(tables.read_chunk(table, number));
}

// The side that a packed table leaves out, whose chunks are best read in the order of their merge. Else either.
inline Color restored_side(const TableFile& table) {
  const auto* const packed = dynamic_cast<const PackedFile*>(&table.reader());
  return packed != nullptr && packed->stores(0) ? black : white;
}

}  // namespace ducktb
