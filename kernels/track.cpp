#include "kernels/track.h"

#include <algorithm>

namespace ducktb {
namespace {

// Lanes flip at random, so these loops choose with arithmetic. A branch would be guessed wrong half the time.
constexpr std::size_t rows_passed(unsigned byte) { return byte < event::any ? byte + 1 : 0; }

void paint_orthodox(const Record& record, std::uint16_t code, std::uint16_t* score) {
  std::size_t row = -1;
  for (const unsigned byte : record.events) {
    row += rows_passed(byte);
    std::uint16_t& slot = score[row * 64 + (byte & event::lane)];
    slot |= code & -(byte >> 6 & 1);
  }
}

void paint_duck(const Record& record, std::uint16_t code, unsigned gives_square, Values& values, std::size_t first) {
  std::uint16_t* const score = &values.score[first];
  std::uint16_t* const second = &values.second[first];
  std::uint8_t* const square = &values.square[first];
  // Starts one early, so that no read falls past the record's end.
  const std::uint8_t* given = record.squares.data() - 1;
  std::size_t row = -1;
  for (const unsigned byte : record.events) {
    row += rows_passed(byte);
    const std::size_t entry = row * 64 + (byte & event::lane);
    const auto takes_square = static_cast<unsigned>((byte & ~event::lane) == gives_square);
    given += takes_square;
    score[entry] |= code & -(byte >> 6 & 1);
    second[entry] |= code & -(byte >> 7);
    square[entry] |= *given & -takes_square;
  }
}

}  // namespace

Record TrackReader::next() {
  ByteReader reader(rest_);
  const auto header = reader.get<RecordHeader>();
  const Record record{header.ply, reader.take(header.events), reader.take(header.squares)};
  rest_ = rest_.subspan(sizeof header + header.events + header.squares);
  return record;
}

void append_record(Bytes& track, int ply, ByteSpan events, ByteSpan squares) {
  put(track, RecordHeader{ply, static_cast<std::uint32_t>(events.size()), static_cast<std::uint32_t>(squares.size())});
  track.insert(track.end(), events.begin(), events.end());
  track.insert(track.end(), squares.begin(), squares.end());
}

void decode(const Record& record, Changes& changes) {
  std::uint16_t* const rows = changes.rows.data();
  Row* const any_flips = changes.any_flips.data();
  Row* const many_flips = changes.many_flips.data();
  std::size_t done = 0;
  std::size_t row = -1;
  Row any = 0;
  Row many = 0;
  for (const unsigned byte : record.events) {
    const Row same_row = -static_cast<Row>(byte >= event::any);
    done += static_cast<std::size_t>(((any | many) & ~same_row) != 0);
    row += rows_passed(byte);
    any = (any & same_row) | Row{byte >> 6 & 1} << (byte & event::lane);
    many = (many & same_row) | Row{byte >> 7} << (byte & event::lane);
    rows[done] = static_cast<std::uint16_t>(row);
    any_flips[done] = any;
    many_flips[done] = many;
  }
  changes.count = static_cast<int>(done) + 1;
  changes.square_count = static_cast<int>(record.squares.size());
  std::ranges::copy(record.squares, changes.squares.begin());
}

void paint(ByteSpan track, Role role, Rules rules, Values& values, std::size_t first) {
  for (TrackReader reader(track); reader.next_ply() != no_ply;) {
    const Record record = reader.next();
    const bool attacker = role == Role::attacker;
    const auto code = static_cast<std::uint16_t>(attacker ? code::win(record.ply) : code::loss(record.ply));
    if (rules == Rules::duck)
      paint_duck(record, code, attacker ? event::many : event::any, values, first);
    else
      paint_orthodox(record, code, &values.score[first]);
  }
}

TrackBuilder::Ply& TrackBuilder::add_event(int ply, int row, unsigned event) {
  const auto slot = static_cast<std::size_t>(ply - initial_ply);
  if (slot >= plies_.size()) plies_.resize(slot + 1);
  plies_used_ = std::max(plies_used_, slot + 1);
  Ply& list = plies_[slot];
  if (list.row != row) {
    for (; row - list.row > 64; list.row += 64) list.events.push_back(event::lane);
    list.events.push_back(static_cast<std::uint8_t>(row - list.row - 1));
    list.row = row;
  }
  list.events.push_back(static_cast<std::uint8_t>(event));
  return list;
}

void TrackBuilder::add(int row, Square lane, Entry entry) {
  const bool attacker = role_ == Role::attacker;
  const auto flips = [attacker](Score score) { return attacker ? score > Score::draw() : score.is_loss(); };
  if (!entry.has_exception()) {
    const int ply = entry.score.is_illegal() ? initial_ply : entry.score.plies();
    if (flips(entry.score)) add_event(ply, row, event::any | event::many | lane);
    return;
  }
  if (flips(entry.score)) {
    Ply& list = add_event(entry.score.plies(), row, event::any | lane);
    if (!attacker) list.squares.push_back(entry.square);
  }
  if (flips(entry.second)) {
    Ply& list = add_event(entry.second.plies(), row, event::many | lane);
    if (attacker) list.squares.push_back(entry.square);
  }
}

Bytes TrackBuilder::finish() {
  Bytes track;
  for (std::size_t slot = 0; slot < plies_used_; ++slot) {
    Ply& list = plies_[slot];
    if (!list.events.empty()) append_record(track, static_cast<int>(slot) + initial_ply, list.events, list.squares);
    list.row = -1;
    list.events.clear();
    list.squares.clear();
  }
  plies_used_ = 0;
  return track;
}

}  // namespace ducktb
