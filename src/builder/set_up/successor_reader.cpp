#include "builder/set_up/successor_reader.h"

#include <algorithm>

#include "kernels/merge.h"

namespace ducktb {
namespace {

int slot_after(int victim, int man) { return man > victim && victim >= 0 ? man - 1 : man; }

}  // namespace

SuccessorReader::SuccessorReader(SuccessorChunks& chunks, const TileShape& shape, const Position& after, int victim,
                                 int runner, int promoted)
    : shape_(shape),
      position_(after),
      victim_(victim),
      runner_(runner),
      resets_(chunks.metric != Metric::dtm),
      touching_(touching_kings(chunks.rules)) {
  if (after.kings(after.to_move) == 0) return;
  layout_ = &chunks.layout_of(Material::of(after));
  binding_ = layout_->bind(after);
  const auto axis_of = [&](int man) {
    return static_cast<int>(std::ranges::find(binding_.man_of_axis, slot_after(victim, man)) -
                            binding_.man_of_axis.begin());
  };
  const int axis = axis_of(runner);
  const Index stride = Index{1} << 6 * (after.size - 1 - axis);
  const bool has_axis = axis > layout_->king_axis(black) || layout_->has_every_pair();
  order_.folded = chunks.folds(*layout_);
  if (has_axis && (order_.folded || 64 * stride <= layout_->chunk_entries())) stride_ = stride;
  // A capture's table is small, and is read both ways.
  order_.swapped = promoted >= 0 && stride_ == 64;
  // Other pawns keep the board from being turned.
  if (promoted >= 0 && layout_->pawns() > 0 && stride_ != 0 && axis_of(promoted) >= after.size - 2)
    order_.face = rank_of(binding_.symmetry(after.slots[promoted].square));
  view_ = &chunks.view(*layout_, order_);
  stride_in_view_ = order_.swapped ? 1 : stride_;
  if (order_.folded && has_axis) stride_in_view_ = view_->slice.stride_of_unlike(axis - layout_->king_axis(black) - 1);
}

SuccessorReader::Place SuccessorReader::place_in_view(Index index) const {
  if (order_.folded) {
    std::array<std::uint8_t, max_table_men> squares{};
    for (int piece = layout_->pieces(); piece-- > 0; index >>= 6) squares[piece] = index & 63;
    return {index, view_->slice.offset(squares).value_or(0)};
  }
  Index offset = index & (layout_->chunk_entries() - 1);
  if (order_.swapped) offset += offset % 64 * 63;  // the runner's digit is 0
  if (order_.face >= 0) offset = offset / 4096 * 512 + offset % 512;
  return {index >> layout_->chunk_bits(), offset};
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
  const Place first = place_in_view(location->index & ~(63 * stride_));
  load_run(held_.chunk(view_->chunks, first.chunk), first.offset, stride_in_view_, location->symmetry, run);
}

void SuccessorReader::read_one_by_one(EntryRun& run) {
  const bool is_king = shape_.men[runner_].kind == 'K';  // each of his squares has another chunk
  for (Square at = 0; at < 64; ++at) {
    place(runner_, at);
    const std::optional<Location> location = layout_->locate(binding_, position_);
    if (!location) {
      run.set(at, touching_);
      continue;
    }
    const Place place = place_in_view(location->index);
    run.set(at, location->symmetry.inverse()(is_king ? view_->chunks.entry(place.chunk, place.offset)
                                                     : held_.chunk(view_->chunks, place.chunk)[place.offset]));
  }
}

}  // namespace ducktb
