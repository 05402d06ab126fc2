#include "io/compact_file.h"

#include <fmt/format.h>

#include <set>
#include <string>

#include "io/table_reader.h"

namespace ducktb {
namespace {

constexpr std::size_t tail_end_bytes = 16;  // the body's length, and the checksum

void put_statistics(Bytes& out, const SideStatistics& side) {
  for (const std::uint64_t number :
       {side.wins, side.draws, side.losses, static_cast<std::uint64_t>(side.longest_win),
        static_cast<std::uint64_t>(side.longest_loss), side.exceptions, side.sum_score, side.sum_second})
    put(out, number);
  put_array(out, side.longest_win_fen);
  put_array(out, side.wins_by_plies);
  put_array(out, side.losses_by_plies);
}

std::string take_text(ByteReader& reader) {
  const ByteSpan text = reader.get_bytes();
  return {text.begin(), text.end()};
}

int take_up_to(ByteReader& reader, int most) {
  const auto number = reader.get<std::uint64_t>();
  if (number > static_cast<std::uint64_t>(most)) throw Error("out of range");
  return static_cast<int>(number);
}

SideStatistics take_statistics(ByteReader& reader) {
  SideStatistics side;
  for (std::uint64_t* number : {&side.wins, &side.draws, &side.losses}) *number = reader.get<std::uint64_t>();
  for (int* plies : {&side.longest_win, &side.longest_loss}) *plies = take_up_to(reader, Score::max_plies);
  for (std::uint64_t* number : {&side.exceptions, &side.sum_score, &side.sum_second})
    *number = reader.get<std::uint64_t>();
  side.longest_win_fen = take_text(reader);
  side.wins_by_plies = reader.get_array<std::uint64_t>();
  side.losses_by_plies = reader.get_array<std::uint64_t>();
  return side;
}

template <class Choice>
Choice take_choice(ByteReader& reader, std::initializer_list<Choice> choices) {
  const std::string name = take_text(reader);
  for (const Choice choice : choices)
    if (name_of(choice) == name) return choice;
  throw Error("unknown name");
}

// Throws Error.
TableInfo take_info(ByteReader& reader) {
  TableInfo info;
  info.variant.rules = take_choice(reader, {Rules::duck, Rules::orthodox});
  info.metric = take_choice(reader, {Metric::dtm, Metric::dtc, Metric::dtz, Metric::wdl});
  const std::string material = take_text(reader);
  for (int left = take_up_to(reader, max_table_men); left > 0; --left) info.variant.pieces.define(take_text(reader));
  info.material = Material::parse(info.variant, material);
  info.score_bytes = take_up_to(reader, 2);
  if (!info.material.is_canonical() || info.score_bytes == 0) throw Error("no such table");
  info.checksum = reader.get<std::uint64_t>();
  for (auto left = reader.get<std::uint64_t>(); left > 0; --left) {
    const std::string source = take_text(reader);
    info.sources[source] = reader.get<std::uint64_t>();
  }
  for (SideStatistics& side : info.statistics) side = take_statistics(reader);
  return info;
}

}  // namespace

Bytes compact_head(TableKind kind, int version) {
  const std::string_view magic = magic_of(kind);
  Bytes head(magic.begin(), magic.end());
  put<std::uint64_t>(head, version);
  return head;
}

Bytes compact_tail(const TableInfo& info, std::uint64_t body_bytes, ByteSpan notes) {
  Bytes tail;
  put_array(tail, name_of(info.variant.rules));
  put_array(tail, name_of(info.metric));
  put_array(tail, info.material.name());
  std::set<char> custom;
  for (const char kind : info.material.side(white) + info.material.side(black))
    if (!is_builtin(kind)) custom.insert(kind);
  put<std::uint64_t>(tail, custom.size());
  for (const char kind : custom) put_array(tail, fmt::format("{}={}", kind, info.variant.pieces[kind].betza()));
  put<std::uint64_t>(tail, info.score_bytes);
  put(tail, info.checksum);
  put<std::uint64_t>(tail, info.sources.size());
  for (const auto& [source, checksum] : info.sources) {
    put_array(tail, source);
    put(tail, checksum);
  }
  for (const SideStatistics& side : info.statistics) put_statistics(tail, side);
  put_array(tail, notes);
  put(tail, body_bytes);
  put(tail, checksum_of(tail));
  return tail;
}

CompactFile::CompactFile(const std::filesystem::path& path, int known_version) : path_(path), mapped_(path) {
  const ByteSpan bytes = mapped_.bytes();
  if (bytes.size() < compact_head_bytes + tail_end_bytes) reject_table(path, "is damaged or cut short");
  const auto version = ByteReader(bytes.subspan(compact_head_bytes / 2)).get<std::uint64_t>();
  if (version > static_cast<std::uint64_t>(known_version)) reject_newer(path, version, known_version);

  ByteReader end(bytes.last(tail_end_bytes));
  const auto body_bytes = end.get<std::uint64_t>();
  if (version == 0 || body_bytes > bytes.size() - compact_head_bytes - tail_end_bytes)
    reject_table(path, "is damaged or cut short");
  body_ = bytes.subspan(compact_head_bytes, body_bytes);
  const ByteSpan tail = bytes.first(bytes.size() - sizeof(std::uint64_t)).subspan(compact_head_bytes + body_bytes);
  if (checksum_of(tail) != end.get<std::uint64_t>()) reject_table(path, "is damaged or cut short");
  try {
    ByteReader reader(tail);
    info_ = take_info(reader);
    notes_ = reader.get_bytes();
  } catch (const Error&) {
    reject_damaged(path, "attributes");
  }
}

}  // namespace ducktb
