#include "builder/set_up/successor_chunks.h"

#include "table/value_runs.h"

namespace ducktb {

SuccessorChunks::View::View(SuccessorChunks& all, const TableFile& table, Order axes)
    : order(axes), chunks(all.cache_, table.layout().chunks(), [&all, &table, axes](Index number) {
        Chunk chunk = all.tables_.read_chunk(table, number);
        if (axes == Order::swapped)
          for (int dataset = 0; dataset < chunk.shape().datasets(); ++dataset)
            swap_last_axes(chunk.bytes(static_cast<Dataset>(dataset)));
        return chunk;
      }) {}

SuccessorChunks::View& SuccessorChunks::view(const TableFile& table, Order order) {
  const std::scoped_lock lock(views_mutex_);
  return views_.try_emplace({&table, order}, *this, table, order).first->second;
}

}  // namespace ducktb
