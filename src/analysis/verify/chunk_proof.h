#pragma once

#include <vector>

#include "io/packed/packed_file.h"
#include "probe/tablebase.h"
#include "table/folded_slice.h"

namespace ducktb {

// The indices that a sample is drawn from. A packed file holds like pieces in rising order alone. Its other orders
// would show nothing new, and their successors lie in many more blocks.
class SampleCandidates {
 public:
  explicit SampleCandidates(const TableFile& table);

  // About one index in so many is a candidate.
  std::uint64_t repeats() const { return packed_ == nullptr ? 1 : orders_of_like_pieces(packed_->layout()); }
  // It takes one entry, or a chunk.
  bool has_any(Index first, Index entries) const {
    return packed_ == nullptr || packed_->scenery().has_rising(first, entries);
  }

 private:
  const PackedFile* packed_;
};

// Holds the entries of one chunk against their successors, on one thread.
class ChunkProof {
 public:
  ChunkProof(const Tablebase& tables, const TableFile& table, Index number);

  // By the merge on vectors. Returns the statistics of the chunk, which count only if nothing is wrong.
  Census check_all();
  // By the scalar merge: up to `quota` positions, in a seeded order.
  void check_some(const SampleCandidates& candidates, std::uint64_t quota, std::uint64_t seed);

  struct Misfit {
    Index index;
    Entry stored;
    Entry derived;
  };
  std::uint64_t positions = 0;
  std::vector<Misfit> misfits;

 private:
  bool has_the_bytes_of(const Values& values) const;
  void compare(Index offset, Entry derived);

  Successors successors_;
  const Variant& variant_;
  const TableInfo& info_;
  const Layout& layout_;
  Evaluator evaluator_;
  Index first_;
  std::shared_ptr<const Chunk> chunk_;
};

}  // namespace ducktb
