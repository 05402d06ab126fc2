#include "builder/set_up/successor_chunks.h"

#include <algorithm>
#include <utility>

#include "table/value_runs.h"

namespace ducktb {
namespace {

Chunk with_last_axes_swapped(Chunk chunk) {
  for (int dataset = 0; dataset < chunk.shape().datasets(); ++dataset)
    swap_last_axes(chunk.bytes(static_cast<Dataset>(dataset)));
  return chunk;
}

Chunk face_of(const Chunk& chunk, SuccessorChunks::Order order) {
  ChunkShape shape = chunk.shape();
  shape.entries /= 8;
  Chunk face(shape);
  std::uint8_t* to = face.bytes(score_dataset).data();
  const std::size_t rank = std::size_t{8} * order.face;
  for (std::size_t block = 0; block < chunk.shape().bytes(); block += 4096, to += 512) {
    const std::uint8_t* const from = chunk.bytes(score_dataset).data() + block;
    if (!order.swapped) std::copy_n(from + 64 * rank, 512, to);
    for (std::size_t file = 0; order.swapped && file < 8; ++file)
      for (std::size_t square = 0; square < 64; ++square) to[64 * file + square] = from[64 * square + rank + file];
  }
  return face;
}

// It reads only the chunks in which like pieces may rise.
Chunk folded_cell(const ChunkFiles& files, const Layout& layout, const FoldedSlice& slice, Index cell) {
  std::optional<Chunk> folded;
  std::optional<Chunk> dense;
  Index dense_number = ~Index{0};
  slice.for_each_rising_run([&](Index in_cell, Index offset, std::size_t entries) {
    const Index index = cell * layout.entries_per_pair() + in_cell;
    if (std::exchange(dense_number, index >> layout.chunk_bits()) != index >> layout.chunk_bits())
      dense = files.read_chunk(layout, dense_number);
    const ChunkShape& shape = dense->shape();
    if (!folded) folded.emplace(ChunkShape{slice.size(), shape.score_bytes, shape.duck});
    const std::uint8_t* const from = dense->bytes(score_dataset).data() + index % shape.entries;
    std::uint8_t* const to = folded->bytes(score_dataset).data() + offset;
    for (std::size_t plane = 0; plane < shape.bytes() / shape.entries; ++plane)
      std::copy_n(from + plane * shape.entries, entries, to + plane * slice.size());
  });
  return std::move(folded).value();
}

}  // namespace

SuccessorChunks::View::View(ChunkCache& cache, const ChunkFiles& files, const Layout& layout, Order order)
    : slice(layout), chunks(cache, layout.chunks(), [this, &files, &layout, order](Index number) {
        if (order.folded) return folded_cell(files, layout, slice, number);
        Chunk chunk = files.read_chunk(layout, number);
        if (order.face >= 0) return face_of(chunk, order);
        return order.swapped ? with_last_axes_swapped(std::move(chunk)) : std::move(chunk);
      }) {}

const SuccessorChunks::View& SuccessorChunks::view(const Layout& layout, Order order) {
  const std::scoped_lock lock(views_mutex_);
  return views_.try_emplace({&layout, order}, cache_, files_, layout, order).first->second;
}

void SuccessorChunks::keep_only_pawnless(int most_men) {
  std::erase_if(views_, [&](const auto& view) {
    const Layout& layout = *view.first.first;
    return layout.pawns() > 0 || layout.material().men() > most_men;
  });
}

}  // namespace ducktb
