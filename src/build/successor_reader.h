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

  // Calls take(lane, entry) for each, as the metric sees it: under dtc and dtz the plies count from nothing.
  template <class Take>
  void read(int row, Row lanes, Take take) {
    if (lanes == 0) return;
    go_to_row(row);
    // Promotions read three cache lines for each lane.
    if (table_ != nullptr && location_ && lane_stride_ == 64 && more_than_one(lanes)) prefetch_row(*location_);
    for (const Square lane : SquaresOf(lanes)) take(lane, at(lane));
  }

 private:
  struct Held {
    Index number = -1;
    std::shared_ptr<const Chunk> chunk;
  };

  void go_to_row(int row) {
    if (table_ == nullptr) return;
    for (int man = shape_.outer(); man < shape_.lane_man(); ++man) place(man, shape_.square_of(man, row));
    if (lane_is_king_) return;
    // The kings decide the symmetry, so along the row only one digit of the index changes.
    location_ = layout_->locate(binding_, position_);
    if (location_) location_->index &= ~(63 * lane_stride_);
  }

  void prefetch_row(const Location& row) {
    const Chunk& chunk = chunk_of(row.index);
    const std::size_t plane = layout_->chunk_entries();
    for (int dataset = 0; dataset < chunk.shape().datasets(); ++dataset) {
      const std::span bytes = chunk.bytes(static_cast<Dataset>(dataset));
      for (std::size_t first = row.index & (plane - 1); first < bytes.size(); first += plane)
        for (std::size_t lane = 0; lane < 64; ++lane) __builtin_prefetch(&bytes[first + 64 * lane]);
    }
  }

  Entry at(Square lane) {
    if (table_ == nullptr) return Entry::uniform(Score::loss(0));
    if (lane_is_king_) {
      place(shape_.lane_man(), lane);
      location_ = layout_->locate(binding_, position_);
    }
    const Entry entry = location_ ? stored_in_row(*location_, lane) : touching_;
    return resets_ ? entry.reset() : entry;
  }

  void place(int man, Square square) {
    if (man != victim_) position_.slots[man > victim_ && victim_ >= 0 ? man - 1 : man].square = square;
  }

  Entry stored_in_row(const Location& row, Square lane) {
    const Symmetry symmetry = row.symmetry;
    return symmetry.inverse()(stored(row.index + symmetry(lane) * lane_stride_));
  }

  Entry stored(Index index) { return chunk_of(index)[index & (layout_->chunk_entries() - 1)]; }

  const Chunk& chunk_of(Index index) {
    const Index number = index >> layout_->chunk_bits();
    Held& held = held_[number % held_.size()];
    if (held.number != number) held = {number, tables_.chunk(*table_, number)};
    return *held.chunk;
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
  bool lane_is_king_ = false;  // in the table that is read, and not as a plain axis
  Index lane_stride_ = 0;      // 0 unless he is a piece there
  std::optional<Location> location_;
  std::array<Held, 16> held_;
};

}  // namespace ducktb
