#include "kernels/state/track.h"

#include <algorithm>

namespace ducktb {

Record TrackReader::next() {
  ByteReader reader(rest_);
  const auto header = reader.get<RecordHeader>();
  const Record record{header.ply, reader.take(header.events), reader.take(header.whole_rows * sizeof(WholeRow)),
                      reader.take(header.squares)};
  rest_ = rest_.subspan(sizeof header + record.events.size() + record.whole_rows.size() + record.squares.size());
  return record;
}

void append_record(Bytes& track, const Record& record) {
  put(track, RecordHeader{static_cast<std::int16_t>(record.ply), static_cast<std::uint16_t>(record.whole_row_count()),
                          static_cast<std::uint32_t>(record.events.size()),
                          static_cast<std::uint32_t>(record.squares.size())});
  for (const ByteSpan part : {record.events, record.whole_rows, record.squares})
    track.insert(track.end(), part.begin(), part.end());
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
  done += static_cast<std::size_t>(!record.events.empty());
  for (std::size_t index = 0; index < record.whole_row_count(); ++index, ++done) {
    const WholeRow whole = record.whole_row(index);
    rows[done] = whole.row;
    any_flips[done] = whole.any_flips;
    many_flips[done] = whole.many_flips;
  }
  changes.count = static_cast<int>(done);
  changes.square_count = static_cast<int>(record.squares.size());
  std::ranges::copy(record.squares, changes.squares.begin());
}

TrackBuilder::Ply& TrackBuilder::list_for(int ply) {
  const auto slot = static_cast<std::size_t>(ply - initial_ply);
  if (slot >= plies_.size()) plies_.resize(slot + 1);
  plies_used_ = std::max(plies_used_, slot + 1);
  return plies_[slot];
}

TrackBuilder::Ply& TrackBuilder::add_event(int ply, int row, unsigned event) {
  Ply& list = list_for(ply);
  if (list.row != row) {
    for (; row - list.row > 64; list.row += 64) list.events.push_back(event::lane);
    list.events.push_back(static_cast<std::uint8_t>(row - list.row - 1));
    list.row = row;
  }
  list.events.push_back(static_cast<std::uint8_t>(event));
  return list;
}

void TrackBuilder::add(int row, Square lane, const Entry& entry) {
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

void TrackBuilder::add_row(int row, Row lanes, const EntryRun& entries) {
  const Score least = role_ == Role::attacker ? Score::win(Score::max_plies) : Score::loss(0);
  const Score most = role_ == Role::attacker ? Score::illegal() : Score::loss(Score::max_plies);
  Row any_left = lanes & scores_between(entries.score, least, most);
  Row many_left = lanes & scores_between(entries.second, least, most);
  while ((any_left | many_left) != 0) {
    const Score score = any_left != 0 ? entries.score[lowest(any_left)] : entries.second[lowest(many_left)];
    const Row any = any_left & scores_between(entries.score, score, score);
    const Row many = many_left & scores_between(entries.second, score, score);
    any_left ^= any;
    many_left ^= many;
    const int ply = score.is_illegal() ? initial_ply : score.plies();
    Ply& list = list_for(ply);
    const bool whole = count(any | many) > most_events_in_row;
    if (whole)
      put(list.whole_rows, WholeRow{any, many, static_cast<std::uint16_t>(row)});
    else
      for (const Square lane : SquaresOf(any | many))
        add_event(ply, row, lane + (any >> lane & 1) * event::any + (many >> lane & 1) * event::many);
    for (const Square lane : SquaresOf(lanes_given_square(role_, Rules::duck, any, many)))
      (whole ? list.whole_squares : list.squares).push_back(entries.square[lane]);
  }
}

Bytes TrackBuilder::finish() {
  Bytes track;
  for (std::size_t slot = 0; slot < plies_used_; ++slot) {
    Ply& list = plies_[slot];
    if (list.events.empty() && list.whole_rows.empty()) continue;
    list.squares.insert(list.squares.end(), list.whole_squares.begin(), list.whole_squares.end());
    append_record(track, {static_cast<int>(slot) + initial_ply, list.events, list.whole_rows, list.squares});
    list.row = -1;
    for (Bytes* const part : {&list.events, &list.squares, &list.whole_rows, &list.whole_squares}) part->clear();
  }
  plies_used_ = 0;
  return track;
}

}  // namespace ducktb
