#pragma once

#include <functional>
#include <memory>

#include "io/packed/model.h"
#include "io/packed/scenery.h"
#include "table/chunk.h"

namespace ducktb::packed {

using ChunkReader = std::function<std::shared_ptr<const Chunk>(Index chunk)>;

// Fits a model to one side of a table, on a sample that depends on the layout alone.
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
