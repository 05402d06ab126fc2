#pragma once

#include <vector>

#include "probe/tablebase.h"

namespace ducktb {

// Holds the entries of one chunk against their successors, on one thread.
class ChunkProof {
 public:
  ChunkProof(const Tablebase& tables, const TableFile& table, Index number);

  // By the merge on vectors. Returns the statistics of the chunk, which count only if nothing is wrong.
  Census check_all();
  // By the scalar merge: up to `quota` positions, in a seeded order.
  void check_some(std::uint64_t quota, std::uint64_t seed);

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
