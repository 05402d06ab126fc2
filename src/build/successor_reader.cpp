#include "build/successor_reader.h"

#include <algorithm>

namespace ducktb {

SuccessorReader::SuccessorReader(const Tablebase& tables, const TileShape& shape, const Position& after, int victim)
    : tables_(tables),
      shape_(shape),
      position_(after),
      victim_(victim),
      resets_(tables.metric() != Metric::dtm),
      touching_(touching_kings(tables.variant().rules)) {
  if (after.kings(after.to_move) == 0) return;
  table_ = &tables.table(Material::of(after));
  layout_ = &table_->layout();
  binding_ = layout_->bind(after);
  if (victim == shape.lane_man()) return;
  const auto axis = std::ranges::find(binding_.man_of_axis, after.size - 1) - binding_.man_of_axis.begin();
  lane_is_king_ = axis <= layout_->king_axis(black) && !layout_->has_every_pair();
  if (!lane_is_king_) lane_stride_ = Index{1} << 6 * (after.size - 1 - axis);
}

}  // namespace ducktb
