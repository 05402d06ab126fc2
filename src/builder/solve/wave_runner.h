#pragma once

#include "builder/solve/batch.h"
#include "builder/solve/sweep_shares.h"
#include "builder/solve/waves.h"

namespace ducktb {

// Plays a batch's plies with no barrier: a tile goes on as soon as its neighbours allow. All tiles must be in memory,
// and only the side in turn may change.
class WaveRunner {
 public:
  WaveRunner(Batch& batch, Tasks& tasks)
      : batch_(batch),
        tasks_(tasks),
        waves_(batch.graph().neighbours()),
        weights_(batch.graph().nodes().size()),
        records_(batch.graph().own_nodes()) {}

  // Plays some plies, none past `limit`, and returns the last.
  int play(int first_ply, int limit);

 private:
  int begin(NodeIndex node, int ply);

  Batch& batch_;
  Tasks& tasks_;
  Waves waves_;
  // Of each node's latest pass. A ply's total is known only at its end, so their sum for a side stands in for it.
  std::vector<std::uint32_t> weights_;
  std::array<std::atomic<std::uint32_t>, 2> side_weights_{};
  std::vector<std::array<Bytes, most_parts>> records_;
};

}  // namespace ducktb
