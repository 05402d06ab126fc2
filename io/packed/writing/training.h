#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "io/packed/model.h"
#include "io/packed/scenery.h"
#include "table/chunk.h"

namespace ducktb::packed {

using ChunkReader = std::function<std::shared_ptr<const Chunk>(Index chunk)>;

// The only king pairs that Training reads of a table with three like pieces or seven men, so that a solver can have
// them at hand. There are eight, the same for both sides. For other tables, and those with fewer than three pieces,
// there are none, and it reads all over.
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

}  // namespace ducktb::packed
