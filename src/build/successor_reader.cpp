#include "build/successor_reader.h"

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
}

}  // namespace ducktb
