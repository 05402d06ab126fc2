#pragma once

#include <map>
#include <mutex>

#include "probe/chunk_cache.h"
#include "probe/tablebase.h"

namespace ducktb {

// The smaller tables of one build, with one cache for their inflated chunks. Safe from many threads.
class SuccessorChunks {
 public:
  // A run along the last axis but one takes a cache line for each number, unless the last two axes are swapped.
  enum class Order : std::uint8_t { as_stored, swapped };

  struct View {
    View(SuccessorChunks& all, const TableFile& table, Order axes);

    Order order;
    CachedChunks chunks;
  };

  SuccessorChunks(const Tablebase& tables, std::size_t cache_bytes) : tables_(tables), cache_(cache_bytes) {}

  const Tablebase& tables() const { return tables_; }
  View& view(const TableFile& table, Order order);
  std::shared_ptr<const Chunk> chunk(View& view, Index number) { return view.chunks.chunk(number); }

 private:
  const Tablebase& tables_;
  ChunkCache cache_;
  std::mutex views_mutex_;
  std::map<std::pair<const TableFile*, Order>, View> views_;
};

}  // namespace ducktb
