#include "builder/set_up/successor_chunks.h"

#include "table/value_runs.h"

namespace ducktb {

SuccessorChunks::View& SuccessorChunks::view(const TableFile& table, Order order) {
  const std::scoped_lock lock(views_mutex_);
  const std::pair key(&table, order);
  if (const auto found = views_.find(key); found != views_.end()) return found->second;
  return views_.emplace(key, View{table, order, std::vector<ChunkCache::Slot>(table.layout().chunks())}).first->second;
}

std::shared_ptr<const Chunk> SuccessorChunks::chunk(View& view, Index number) {
  if (auto cached = cache_.find(view.slots.at(number))) return cached;
  Chunk chunk = view.table.read_chunk(number);
  if (view.order == Order::swapped)
    for (int dataset = 0; dataset < chunk.shape().datasets(); ++dataset)
      swap_last_axes(chunk.bytes(static_cast<Dataset>(dataset)));
  return cache_.insert(view.slots[number], std::move(chunk));
}

}  // namespace ducktb
