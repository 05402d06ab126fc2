#include "io/hdf5/table_header.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "chess/fen_fields.h"
#include "io/hdf5/table_labels.h"

namespace ducktb {
namespace {

using Numbers = std::vector<std::uint64_t>;
using Words = std::vector<std::string>;

constexpr const char* format_name = "ducktb";
constexpr std::array text_names = {"format",           "rules",  "metric",  "material", "axes",
                                   "symmetries",       "pieces", "sources", "checksum", "longest_win_fen_w",
                                   "longest_win_fen_b"};
constexpr std::array number_names = {"format_version", "score_bytes",  "wins",       "draws",     "losses",
                                     "longest_win",    "longest_loss", "exceptions", "sum_score", "sum_second"};
constexpr std::array array_names = {"king_pairs", "wins_by_plies", "losses_by_plies"};
constexpr std::size_t most_array_numbers = std::size_t{2} * (Score::max_plies + 1);

// A header as the file holds it. Nothing in it is interpreted before its checksum has matched.
struct RawHeader {
  std::map<std::string, std::string> texts;
  std::map<std::string, Numbers> numbers;

  std::string checksum() const {
    Bytes bytes;
    for (const char* name : text_names) put_array(bytes, texts.at(name));
    for (const char* name : number_names) put_array(bytes, numbers.at(name));
    for (const char* name : array_names) put_array(bytes, numbers.at(name));
    return checksum_text(checksum_of(bytes));
  }
};

std::string describe_axes(const Layout& layout) {
  std::string text = "side";
  for (int axis = 0; axis < std::ssize(layout.axes()); ++axis) {
    const Axis& man = layout.axes()[axis];
    if (axis == layout.king_axis(white))
      text += " king_pair";
    else if (axis != layout.king_axis(black))
      text += fmt::format(" {}{}", man.color == white ? 'w' : 'b', man.kind);
  }
  return text;
}

std::string describe_symmetries(const Layout& layout) {
  Words words;
  for (const Symmetry symmetry : layout.symmetries()) words.push_back(std::to_string(symmetry.id()));
  return fmt::to_string(fmt::join(words, " "));
}

std::string describe_pieces(const TableInfo& info) {
  const std::string men = info.material.side(white) + info.material.side(black);
  Words words;
  for (const char kind : std::set<char>(men.begin(), men.end()))
    words.push_back(fmt::format("{}={}", kind, info.variant.pieces[kind].betza()));
  return fmt::to_string(fmt::join(words, " "));
}

std::string describe_sources(const TableInfo& info) {
  Words words;
  for (const auto& [material, checksum] : info.sources) words.push_back(material + '=' + checksum_text(checksum));
  return fmt::to_string(fmt::join(words, " "));
}

// Calls `visit` with the name and the member of each count that is an attribute.
template <class Visit>
void for_each_count(Visit visit) {
  visit("wins", &SideStatistics::wins);
  visit("draws", &SideStatistics::draws);
  visit("losses", &SideStatistics::losses);
  visit("longest_win", &SideStatistics::longest_win);
  visit("longest_loss", &SideStatistics::longest_loss);
  visit("exceptions", &SideStatistics::exceptions);
  visit("sum_score", &SideStatistics::sum_score);
  visit("sum_second", &SideStatistics::sum_second);
}

// Histograms can outgrow an attribute, so each is a dataset with a row for each number of plies.
Numbers histogram_rows(const Statistics& statistics, Numbers SideStatistics::*histogram) {
  const std::size_t rows =
      std::max({(statistics[white].*histogram).size(), (statistics[black].*histogram).size(), std::size_t{1}});
  Numbers numbers(2 * rows);
  for (const Color side : {white, black}) {
    const Numbers& counts = statistics[side].*histogram;
    for (std::size_t plies = 0; plies < counts.size(); ++plies) numbers[2 * plies + side] = counts[plies];
  }
  return numbers;
}

Numbers histogram_column(const Numbers& rows, Color side) {
  Numbers counts;
  for (std::size_t at = side; at < rows.size(); at += 2) counts.push_back(rows[at]);
  while (!counts.empty() && counts.back() == 0) counts.pop_back();
  return counts;
}

RawHeader encode_header(const TableInfo& info, const Layout& layout) {
  const Statistics& statistics = info.statistics;
  RawHeader raw;
  raw.texts["format"] = format_name;
  raw.texts["rules"] = name_of(info.variant.rules);
  raw.texts["metric"] = name_of(info.metric);
  raw.texts["material"] = info.material.name();
  raw.texts["axes"] = describe_axes(layout);
  raw.texts["symmetries"] = describe_symmetries(layout);
  raw.texts["pieces"] = describe_pieces(info);
  raw.texts["sources"] = describe_sources(info);
  raw.texts["checksum"] = checksum_text(info.checksum);
  raw.texts["longest_win_fen_w"] = statistics[white].longest_win_fen;
  raw.texts["longest_win_fen_b"] = statistics[black].longest_win_fen;
  raw.numbers["format_version"] = {format_version};
  raw.numbers["score_bytes"] = {static_cast<std::uint64_t>(info.score_bytes)};
  for_each_count([&](const char* name, auto member) {
    for (const SideStatistics& side : statistics) raw.numbers[name].push_back(side.*member);
  });
  raw.numbers["wins_by_plies"] = histogram_rows(statistics, &SideStatistics::wins_by_plies);
  raw.numbers["losses_by_plies"] = histogram_rows(statistics, &SideStatistics::losses_by_plies);
  Numbers& kings = raw.numbers["king_pairs"];
  for (const KingPair& pair : layout.pairs()) kings.insert(kings.end(), {pair.white_king, pair.black_king});
  return raw;
}

std::uint64_t parse_checksum(std::string_view text) {
  std::uint64_t checksum = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), checksum, 16).ec != std::errc())
    throw hdf5::Failure("checksum");
  return checksum;
}

template <class Choice>
Choice parse_choice(const RawHeader& raw, const char* name, std::initializer_list<Choice> choices) {
  for (const Choice choice : choices)
    if (name_of(choice) == raw.texts.at(name)) return choice;
  throw hdf5::Failure(name);
}

Statistics decode_statistics(const RawHeader& raw) {
  Statistics statistics;
  for (const Color color : {white, black}) {
    SideStatistics& side = statistics[color];
    for_each_count([&](const char* name, auto member) {
      if (raw.numbers.at(name).size() != 2) throw hdf5::Failure(name);
      side.*member = static_cast<std::remove_reference_t<decltype(side.*member)>>(raw.numbers.at(name)[color]);
    });
    side.longest_win_fen = raw.texts.at(color == white ? "longest_win_fen_w" : "longest_win_fen_b");
    side.wins_by_plies = histogram_column(raw.numbers.at("wins_by_plies"), color);
    side.losses_by_plies = histogram_column(raw.numbers.at("losses_by_plies"), color);
  }
  return statistics;
}

TableInfo decode_header(const RawHeader& raw) {
  TableInfo info;
  info.variant.rules = parse_choice(raw, "rules", {Rules::duck, Rules::orthodox});
  info.metric = parse_choice(raw, "metric", {Metric::dtm, Metric::dtc, Metric::dtz});
  for (const std::string_view definition : words_of(raw.texts.at("pieces"), " "))
    if (!is_builtin(definition.front())) info.variant.pieces.define(definition);
  info.material = Material::parse(info.variant, raw.texts.at("material"));
  if (!info.material.is_canonical()) throw hdf5::Failure("material");

  const Numbers& score_bytes = raw.numbers.at("score_bytes");
  if (score_bytes != Numbers{1} && score_bytes != Numbers{2}) throw hdf5::Failure("score_bytes");
  info.score_bytes = static_cast<int>(score_bytes.front());
  info.statistics = decode_statistics(raw);
  for (const std::string_view source : words_of(raw.texts.at("sources"), " ")) {
    const std::size_t equals = source.find('=');
    info.sources[std::string(source.substr(0, equals))] = parse_checksum(source.substr(equals + 1));
  }
  info.checksum = parse_checksum(raw.texts.at("checksum"));
  return info;
}

}  // namespace

void write_header(const hdf5::Handle& file, const TableInfo& info, const Layout& layout) {
  const RawHeader raw = encode_header(info, layout);
  for (const char* name : text_names) hdf5::write_text(file, name, raw.texts.at(name));
  for (const char* name : number_names) hdf5::write_numbers(file, name, raw.numbers.at(name));
  for (const char* name : array_names) {
    const Numbers& numbers = raw.numbers.at(name);
    const hid_t type = std::string_view(name) == "king_pairs" ? H5T_STD_U8LE : H5T_STD_U64LE;
    hdf5::write_array(file, name, type, {numbers.size() / 2, 2}, numbers);
  }
  hdf5::write_text(file, "header_checksum", raw.checksum());
  write_labels(file, info, layout);
}

std::optional<std::uint64_t> read_format_version(const hdf5::Handle& file) {
  for (const char* name : {"format", "format_version"})
    if (hdf5::check(H5Aexists(file.id(), name), "attributes") == 0) return std::nullopt;
  if (hdf5::read_text(file, "format") != format_name) return std::nullopt;
  const Numbers version = hdf5::read_numbers(file, "format_version");
  if (version.size() != 1) throw hdf5::Failure("format_version");
  return version.front();
}

TableInfo read_header(const hdf5::Handle& file) {
  RawHeader raw;
  for (const char* name : text_names) raw.texts[name] = hdf5::read_text(file, name);
  for (const char* name : number_names) raw.numbers[name] = hdf5::read_numbers(file, name);
  for (const char* name : array_names) raw.numbers[name] = hdf5::read_array(file, name, most_array_numbers);
  if (hdf5::read_text(file, "header_checksum") != raw.checksum()) throw hdf5::Failure("header checksum");
  try {
    return decode_header(raw);
  } catch (const InputError&) {
    throw hdf5::Failure("material or pieces");
  }
}

}  // namespace ducktb
