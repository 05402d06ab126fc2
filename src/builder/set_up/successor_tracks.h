#pragma once

#include <utility>

#include "kernels/state/track.h"

namespace ducktb {

// One row's entries on their way into a tile's two tracks.
class SuccessorTracks {
 public:
  void set(Square lane, Entry entry) {
    entries_.set(lane, entry);
    lanes_ |= bit(lane);
  }

  void set_lanes(Row lanes, const EntryRun& run) {
    if (lanes_ == 0) {
      entries_ = run;
      lanes_ = lanes;
      return;
    }
    for (const Square lane : SquaresOf(lanes)) set(lane, run[lane]);
  }

  void end_row(int row) {
    const Row lanes = std::exchange(lanes_, 0);
    if (count(lanes) >= lanes_worth_adding_whole) {
      wins_.add_row(row, lanes, entries_);
      losses_.add_row(row, lanes, entries_);
      return;
    }
    for (const Square lane : SquaresOf(lanes)) {
      wins_.add(row, lane, entries_[lane]);
      if (entries_.score[lane].is_loss()) losses_.add(row, lane, entries_[lane]);
    }
  }

  Bytes finish(Role role) { return (role == Role::attacker ? wins_ : losses_).finish(); }

  // A thread keeps one, for its buffers. A job that threw may have left something in it.
  static SuccessorTracks& fresh() {
    thread_local SuccessorTracks tracks;
    tracks.lanes_ = 0;
    tracks.wins_.finish();
    tracks.losses_.finish();
    return tracks;
  }

 private:
  static constexpr int lanes_worth_adding_whole = 16;

  EntryRun entries_;
  Row lanes_ = 0;
  TrackBuilder wins_{Role::attacker};
  TrackBuilder losses_{Role::defender};
};

}  // namespace ducktb
