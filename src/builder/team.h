#pragma once

#include <algorithm>
#include <vector>

#include "base/bytes.h"

namespace ducktb {

// The processes that build one table together. All of them make the same calls in the same order, each from the
// thread that began the build. The default is one process alone; cluster/ puts MPI behind it.
class Team {
 public:
  virtual ~Team() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }
  virtual int ranks_on_node() const { return 1; }  // this one included
  // Sends outgoing[r] to rank r, and returns what each rank sent here.
  virtual std::vector<Bytes> exchange(std::vector<Bytes> outgoing) { return outgoing; }
  // The greatest of the ranks' values, place by place.
  virtual std::vector<std::int64_t> maxima(std::vector<std::int64_t> values) { return values; }

  bool leads() const { return rank() == 0; }
  struct Range {
    std::uint64_t first;
    std::uint64_t end;
    std::uint64_t size() const { return end - first; }
  };
  // This rank's run of so many items.
  virtual Range own_range(std::uint64_t items) const {
    return {items * rank() / size(), items * (rank() + 1) / size()};
  }
  bool any(bool flag) { return maxima({flag ? 1 : 0})[0] != 0; }
  void wait_for_all() { any(false); }
  // Every rank's bytes, by rank.
  std::vector<Bytes> gather_all(const Bytes& own) { return exchange(std::vector<Bytes>(size(), own)); }
};

// Jobs that go in rounds, of which each rank has a run. Who has which does not depend on where a round is cut short.
struct Deal {
  const Team& team;
  std::uint64_t jobs;
  std::uint64_t per_rank;

  bool owns(std::uint64_t job) const { return job / per_rank % team.size() == static_cast<std::uint64_t>(team.rank()); }
  std::uint64_t per_round() const { return per_rank * team.size(); }
  std::uint64_t round_end(std::uint64_t first) const { return std::min(jobs, (first / per_round() + 1) * per_round()); }
  Team::Range own_part(std::uint64_t first, std::uint64_t end) const {
    const std::uint64_t start = first / per_round() * per_round() + team.rank() * per_rank;
    return {std::clamp(start, first, end), std::clamp(start + per_rank, first, end)};
  }
};

}  // namespace ducktb
