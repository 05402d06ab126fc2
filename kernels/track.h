#pragma once

#include "kernels/changes.h"
#include "table/bytes.h"
#include "table/chunk.h"

// A track is a tile's history: a record of its changes for each ply that has some, in order. The same bytes are
// the saved scores, the checkpoint, the message between ranks, and the way that smaller tables' results come in.
//
// A record is a header, event bytes, and the squares. An event's top two bits say whether `many` and `any` flip,
// and its low six bits give the lane. If neither flips, it moves on by that many rows, plus one.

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
  std::int32_t ply;
  std::uint32_t events;
  std::uint32_t squares;
};

struct Record {
  int ply;
  ByteSpan events;
  ByteSpan squares;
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

// Writes the events that lead from one row to a later one. A record starts before row 0.
inline std::uint8_t* write_row_events(std::uint8_t* out, int from, int to) {
  int distance = to - from;
  for (; distance > 64; distance -= 64) *out++ = event::lane;
  *out++ = static_cast<std::uint8_t>(distance - 1);
  return out;
}

void append_record(Bytes& track, int ply, ByteSpan events, ByteSpan squares);
void decode(const Record& record, Changes& changes);

// Writes a track's scores and squares into `values`, where the tile's entries start at `first`.
void paint(ByteSpan track, Role role, Rules rules, Values& values, std::size_t first);

// Makes the track of entries whose values are known.
class TrackBuilder {
 public:
  explicit TrackBuilder(Role role) : role_(role) {}

  // In rising order of row and lane.
  void add(int row, Square lane, Entry entry);
  // Leaves it ready for another tile.
  Bytes finish();

 private:
  struct Ply {
    int row = -1;
    Bytes events;
    Bytes squares;
  };
  Ply& add_event(int ply, int row, unsigned event);

  Role role_;
  std::vector<Ply> plies_;  // from initial_ply on
  std::size_t plies_used_ = 0;
};

}  // namespace ducktb
