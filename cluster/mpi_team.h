#pragma once

#include "builder/team.h"

namespace ducktb {

// All ranks of an MPI job. MPI begins with this object, and ends with finish() or abort().
class MpiTeam final : public Team {
 public:
  MpiTeam();

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  std::vector<Bytes> exchange(std::vector<Bytes> outgoing) override;
  std::vector<std::int64_t> maxima(std::vector<std::int64_t> values) override;

  int ranks_on_node() const override { return ranks_on_node_; }

  // Whether this MPI allows threads beside the one that calls it.
  bool allows_threads() const { return allows_threads_; }
  // The ranks that may run on this rank's cores, this one included.
  int ranks_on_cores() const { return ranks_on_cores_; }
  // To other ranks, by exchange().
  std::uint64_t bytes_sent() const { return bytes_sent_; }

  // All ranks call this, and it returns when all have.
  static void finish();
  // Ends the whole job from one rank.
  [[noreturn]] static void abort(int exit_code);

 private:
  void survey_node();

  bool allows_threads_ = false;
  int rank_ = 0;
  int size_ = 1;
  int ranks_on_node_ = 1;
  int ranks_on_cores_ = 1;
  std::uint64_t bytes_sent_ = 0;
};

}  // namespace ducktb
