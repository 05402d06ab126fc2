#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <vector>

#include "probe/tables_at_hand.h"

namespace ducktb {

// The tables of a program that runs while others build, replace and remove them. It is safe from many threads.
class LiveTables {
 public:
  // `places` are those of a Tablebase. Letters that `pieces` lacks are defined as the tables define them, and where
  // those disagree, as the tables of the `main` metric do. One cache serves all rules and metrics.
  LiveTables(const std::vector<std::filesystem::path>& places, const PieceSet& pieces, std::size_t cache_bytes,
             Metric main = Metric::dtm);
  ~LiveTables();

  // The tables as they are now, for a few system calls: call it before each request, search or line. What it gives
  // lives as long as this object, and is the same until the custom pieces change.
  const TablesAtHand& current(Rules rules) const;
  // Rises whenever current() finds that the folders may have changed.
  std::uint64_t revision(Rules rules) const;

 private:
  class Watch;
  std::array<std::unique_ptr<Watch>, 2> watches_;  // by rules
};

}  // namespace ducktb
