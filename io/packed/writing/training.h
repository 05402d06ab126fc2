#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "io/packed/model.h"
#include "io/packed/scenery.h"
#include "table/chunk.h"

namespace ducktb::packed {

using ChunkReader = std::function<std::shared_ptr<const Chunk>(Index chunk)>;

// With three like pieces, or three pieces among seven men, Training reads only a few king pairs, so that a solver can
// have them at hand. It reads other tables all over.
bool trains_on_few_cells(const Layout& layout);
// Those eight, the same for both sides, or else none.
std::vector<Layout::Cell> sampled_cells(const Layout& layout, Color to_move);

// Fits a model to one side of a table, on a sample that depends on the layout alone. It heeds only the entries in which
// like pieces rise.
class Training {
 public:
  Training(const Scenery& scenery, Color to_move, ChunkReader read);
  ~Training();

  // Goes far enough to compare sides. Returns a measure of the bits that this one takes.
  double try_out();
  // After try_out().
  Model finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

// The side to store, by what try_out() gave for each.
inline Color cheaper_side(const std::array<double, 2>& bits) { return bits[black] < bits[white] ? black : white; }

}  // namespace ducktb::packed
