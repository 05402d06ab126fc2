#include "builder/set_up/successor_reader.h"

#include <algorithm>

#include "kernels/merge.h"

namespace ducktb {
namespace {

int slot_after(int victim, int man) { return man > victim && victim >= 0 ? man - 1 : man; }

}  // namespace

SuccessorReader::SuccessorReader(SuccessorChunks& chunks, const TileShape& shape, const Position& after, int victim,
                                 int runner, bool promotes)
    : shape_(shape),
      position_(after),
      victim_(victim),
      runner_(runner),
      resets_(chunks.metric != Metric::dtm),
      touching_(touching_kings(chunks.rules)) {
  if (after.kings(after.to_move) == 0) return;
  layout_ = &chunks.layout_of(Material::of(after));
  binding_ = layout_->bind(after);
  const auto axis = std::ranges::find(binding_.man_of_axis, slot_after(victim, runner)) - binding_.man_of_axis.begin();
  const Index stride = Index{1} << 6 * (after.size - 1 - axis);
  const bool has_axis = axis > layout_->king_axis(black) || layout_->has_every_pair();
  if (has_axis && 64 * stride <= layout_->chunk_entries()) stride_ = stride;
  // A capture's table is small, and is read both ways.
  swapped_ = promotes && stride_ == 64;
  view_ = &chunks.view(*layout_, swapped_ ? SuccessorChunks::Order::swapped : SuccessorChunks::Order::as_stored);
}

void SuccessorReader::read(int row, Square lane, EntryRun& run) {
  if (view_ == nullptr) return run.fill(Entry::uniform(Score::loss(0)));
  for (int man = shape_.outer(); man < shape_.lane_man(); ++man) place(man, shape_.square_of(man, row));
  place(shape_.lane_man(), lane);
  if (stride_ != 0)
    read_within_chunk(run);
  else
    read_one_by_one(run);
  if (resets_)
    for (Square at = 0; at < 64; ++at) run.set(at, run[at].reset());
}

void SuccessorReader::place(int man, Square square) {
  if (man != victim_) position_.slots[slot_after(victim_, man)].square = square;
}

// The kings decide the symmetry, so along the run only one digit of the index changes.
void SuccessorReader::read_within_chunk(EntryRun& run) {
  const std::optional<Location> location = layout_->locate(binding_, position_);
  if (!location) return run.fill(touching_);
  const Index first = location->index & (layout_->chunk_entries() - 1) & ~(63 * stride_);
  const Chunk& chunk = chunk_of(location->index);
  if (swapped_)
    load_run(chunk, first + first % 64 * 63, 1, location->symmetry, run);
  else
    load_run(chunk, first, stride_, location->symmetry, run);
}

void SuccessorReader::read_one_by_one(EntryRun& run) {
  for (Square at = 0; at < 64; ++at) {
    place(runner_, at);
    const std::optional<Location> location = layout_->locate(binding_, position_);
    const auto stored = [this](Index index) { return chunk_of(index)[index & (layout_->chunk_entries() - 1)]; };
    run.set(at, location ? location->symmetry.inverse()(stored(location->index)) : touching_);
  }
}

}  // namespace ducktb
