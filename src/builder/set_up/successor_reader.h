#pragma once

#include "builder/set_up/successor_chunks.h"
#include "kernels/runs/entry_run.h"
#include "kernels/state/tile_shape.h"

namespace ducktb {

// Reads, for the entries of one tile, the positions that one capture or promotion leads to.
class SuccessorReader {
 public:
  // `after` is the tile's men once the move is made, less the victim: an index into the shape's men, or -1.
  // The runner is the inner man who takes each square in turn. `promoted` is -1 but for a promotion that takes none.
  SuccessorReader(SuccessorChunks& chunks, const TileShape& shape, const Position& after, int victim, int runner,
                  int promoted);

  // The other inner men stand as in this entry. Under dtc and dtz the plies count from nothing.
  void read(int row, Square lane, EntryRun& run);

 private:
  void place(int man, Square square);
  void read_within_chunk(EntryRun& run);
  void read_one_by_one(EntryRun& run);
  struct Place {
    Index chunk;
    Index offset;
  };
  Place place_in_view(Index index) const;

  const TileShape& shape_;
  Position position_;
  int victim_;
  int runner_;
  bool resets_;
  Entry touching_;
  const SuccessorChunks::View* view_ = nullptr;  // none once the last king is taken
  SuccessorChunks::Order order_;
  const Layout* layout_ = nullptr;
  Layout::Binding binding_;
  Index stride_ = 0;  // of the runner's axis; 0 if he has none, or if a run spans several of the view's chunks
  Index stride_in_view_ = 0;
  HeldChunks held_{16};
};

}  // namespace ducktb
