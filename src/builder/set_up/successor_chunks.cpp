#include "builder/set_up/successor_chunks.h"

#include "table/value_runs.h"

namespace ducktb {

const CachedChunks& SuccessorChunks::view(const Layout& layout, Order order) {
  const auto load = [this, &layout, order](Index number) {
    Chunk chunk = files_.read_chunk(layout, number);
    if (order == Order::swapped)
      for (int dataset = 0; dataset < chunk.shape().datasets(); ++dataset)
        swap_last_axes(chunk.bytes(static_cast<Dataset>(dataset)));
    return chunk;
  };
  const std::scoped_lock lock(views_mutex_);
  return views_.try_emplace({&layout, order}, cache_, layout.chunks(), load).first->second;
}

}  // namespace ducktb
