#pragma once

#include <cstring>

#include "base/bytes.h"
#include "kernels/runs/entry_run.h"
#include "kernels/state/changes.h"

// A track is a tile's history: a record of its changes for each ply that has some, in order. The same bytes are
// the saved scores, the checkpoint, the message between ranks, and the way that smaller tables' results come in.
//
// A record is a header, event bytes for the rows in which few lanes flip, the other rows whole, and the squares in the
// same order. An event's top two bits say whether `many` and `any` flip, and its low six bits give the lane. If neither
// flips, it moves on by that many rows, plus one.

namespace ducktb {

// Before the first pass: what a tile starts with.
constexpr int initial_ply = -1;
constexpr int no_ply = 32767;

namespace event {
constexpr unsigned any = 0x40;
constexpr unsigned many = 0x80;
constexpr unsigned lane = 0x3f;
}  // namespace event

struct RecordHeader {
  std::int16_t ply;
  std::uint16_t whole_rows;
  std::uint32_t events;
  std::uint32_t squares;
};

struct [[gnu::packed]] WholeRow {
  Row any_flips;
  Row many_flips;
  std::uint16_t row;
};

// A row with more flips than this goes into a record whole. That takes little more room, and far less time.
constexpr int most_events_in_row = 4;

struct Record {
  int ply;
  ByteSpan events;
  ByteSpan whole_rows;
  ByteSpan squares;

  std::size_t whole_row_count() const { return whole_rows.size() / sizeof(WholeRow); }
  WholeRow whole_row(std::size_t index) const {
    WholeRow row;
    std::memcpy(&row, &whole_rows[index * sizeof row], sizeof row);
    return row;
  }
};

class TrackReader {
 public:
  explicit TrackReader(ByteSpan track) : rest_(track) {}

  // no_ply at the end.
  int next_ply() const { return rest_.empty() ? no_ply : ByteReader(rest_).get<RecordHeader>().ply; }
  Record next();
  std::size_t bytes_left() const { return rest_.size(); }

 private:
  ByteSpan rest_;
};

// Lanes flip at random, so loops over events choose with arithmetic. A branch would be guessed wrong half the time.
constexpr std::size_t rows_passed(unsigned byte) { return byte < event::any ? byte + 1 : 0; }

void append_record(Bytes& track, const Record& record);
void decode(const Record& record, Changes& changes);

// Makes the track of entries whose values are known.
class TrackBuilder {
 public:
  explicit TrackBuilder(Role role) : role_(role) {}

  // In rising order of row and lane.
  void add(int row, Square lane, const Entry& entry);
  // Likewise, for all of a row's entries that are known. It is quicker if they are many.
  void add_row(int row, Row lanes, const EntryRun& entries);
  // Leaves it ready for another tile.
  Bytes finish();

 private:
  struct Ply {
    int row = -1;
    Bytes events;
    Bytes squares;
    Bytes whole_rows;
    Bytes whole_squares;
  };
  Ply& list_for(int ply);
  Ply& add_event(int ply, int row, unsigned event);

  Role role_;
  std::vector<Ply> plies_;  // from initial_ply on
  std::size_t plies_used_ = 0;
};

}  // namespace ducktb
