#pragma once

#include <array>
#include <memory>

#include "kernels/tile_shape.h"
#include "probe/tablebase.h"

namespace ducktb {

// Reads, for the entries of one tile, the positions that one capture or promotion leads to.
class SuccessorReader {
 public:
  // `after` is the tile's men once the move is made, less the victim: an index into the shape's men, or -1.
  SuccessorReader(const Tablebase& tables, const TileShape& shape, const Position& after, int victim);

  void go_to_row(int row) {
    for (int man = shape_.outer(); man < shape_.lane_man(); ++man) place(man, shape_.square_of(man, row));
    if (table_ == nullptr || lane_is_king_) return;
    // The kings decide the symmetry, so along the row only one digit of the index changes.
    location_ = layout_->locate(binding_, position_);
    if (location_) location_->index &= ~(63 * lane_stride_);
  }

  // As the metric sees it: under dtc and dtz the plies count from nothing.
  Entry at(Square lane) {
    if (table_ == nullptr) return Entry::uniform(Score::loss(0));
    if (lane_is_king_) {
      place(shape_.lane_man(), lane);
      location_ = layout_->locate(binding_, position_);
    }
    const Entry entry = location_ ? stored_in_row(*location_, lane) : touching_;
    return resets_ ? entry.reset() : entry;
  }

 private:
  struct Held {
    Index number = -1;
    std::shared_ptr<const Chunk> chunk;
  };

  void place(int man, Square square) {
    if (man != victim_) position_.slots[man > victim_ && victim_ >= 0 ? man - 1 : man].square = square;
  }

  Entry stored_in_row(const Location& row, Square lane) {
    const Symmetry symmetry = row.symmetry;
    return symmetry.inverse()(stored(row.index + symmetry(lane) * lane_stride_));
  }

  Entry stored(Index index) {
    const Index number = index >> layout_->chunk_bits();
    Held& held = held_[number % held_.size()];
    if (held.number != number) held = {number, tables_.chunk(*table_, number)};
    return (*held.chunk)[index & (layout_->chunk_entries() - 1)];
  }

  const Tablebase& tables_;
  const TileShape& shape_;
  Position position_;
  int victim_;
  bool resets_;
  Entry touching_;
  const TableFile* table_ = nullptr;  // none once the last king is taken
  const Layout* layout_ = nullptr;
  Layout::Binding binding_;
  bool lane_is_king_ = false;  // in the table that is read
  Index lane_stride_ = 0;      // 0 unless he is a piece there
  std::optional<Location> location_;
  std::array<Held, 16> held_;
};

}  // namespace ducktb
