#pragma once

#include <map>
#include <mutex>

#include "probe/chunk_cache.h"

namespace ducktb {

// Tables by their material, which may be either way round.
class ChunkFiles {
 public:
  virtual ~ChunkFiles() = default;
  virtual const Layout& layout_of(const Material& material) const = 0;
  virtual Chunk read_chunk(const Layout& layout, Index number) const = 0;
};

// The chunks of the smaller tables, cached in the order that the set-up reads best. Safe from many threads.
class SuccessorChunks {
 public:
  // A run along the last axis but one takes a cache line for each number, unless the last two axes are swapped.
  enum class Order : std::uint8_t { as_stored, swapped };

  SuccessorChunks(const ChunkFiles& files, ChunkCache& cache, Rules rules, Metric metric)
      : rules(rules), metric(metric), files_(files), cache_(cache) {}

  const Layout& layout_of(const Material& material) const { return files_.layout_of(material); }
  const CachedChunks& view(const Layout& layout, Order order);

  const Rules rules;
  const Metric metric;

 private:
  const ChunkFiles& files_;
  ChunkCache& cache_;
  std::mutex views_mutex_;
  std::map<std::pair<const Layout*, Order>, CachedChunks> views_;
};

}  // namespace ducktb
