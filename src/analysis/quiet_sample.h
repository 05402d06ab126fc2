#pragma once

#include <optional>
#include <vector>

#include "probe/tablebase.h"

namespace ducktb {

struct SampledPosition {
  Position position;  // its men are in the order of the table's axes
  std::optional<Location> location;
  std::optional<Score> score;
  bool quiet = false;
};

// Legal placements, drawn evenly from the whole board.
class QuietSample {
 public:
  // `size` is for each side to move.
  QuietSample(const Tablebase& tables, const TableFile& table, std::uint64_t size, std::uint64_t seed);

  // Takes its scores from a chunk that is read anyway. Threads may offer different chunks at once.
  void offer(Index number, const Chunk& chunk);
  // Reads the scores that it still lacks, and searches each position for a tactic.
  const std::vector<SampledPosition>& search(const Evaluator& evaluator);

 private:
  Index chunk_of(const SampledPosition& drawn) const;
  void read_scores();

  const Tablebase& tables_;
  const TableFile& table_;
  std::vector<SampledPosition> positions_;  // by index, since neighbours need the same chunks
};

}  // namespace ducktb
