#pragma once

#include "builder/solve/batch.h"
#include "builder/solve/pass_parts.h"

namespace ducktb {

// Plays a batch's plies as sweeps over one side's tiles, with a barrier after each.
class SweepRunner {
 public:
  SweepRunner(Batch& batch, Tasks& tasks, bool may_split)
      : batch_(batch), tasks_(tasks), may_split_(may_split), weights_(batch.graph().nodes().size()) {}

  // If the build must stop, it leaves the ply half done.
  void play(int ply, std::array<bool, 2> has_pass);

 private:
  void sweep(int ply, Color side, bool with_pass, bool may_commit);
  void run_parts(int ply, bool may_commit);

  Batch& batch_;
  Tasks& tasks_;
  bool may_split_;
  std::vector<std::uint32_t> weights_;  // of each node, in the sweep that runs
  std::vector<NodeIndex> busy_;
  std::vector<PassPart> parts_;
  std::vector<Bytes> records_;                // one for each part
  std::vector<std::atomic<int>> parts_done_;  // a node's first part counts for all
};

}  // namespace ducktb
