#include "chess/fen_fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "chess/fen.h"

namespace ducktb {
namespace {

constexpr std::string_view field_gaps = " _";
constexpr std::string_view column_gaps = "\t,;|\"'`[]\r\n";

// What word processors and web pages make of spaces, quotes and dashes.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> look_alikes{{{"\uFEFF", ""},
                                                                                     {"\u200B", ""},
                                                                                     {"\u00A0", " "},
                                                                                     {"\u202F", " "},
                                                                                     {"\u2018", "'"},
                                                                                     {"\u2019", "'"},
                                                                                     {"\u201C", "'"},
                                                                                     {"\u201D", "'"},
                                                                                     {"\u2013", "-"},
                                                                                     {"\u2014", "-"}}};

std::string without_look_alikes(std::string_view text) {
  std::string plain(text);
  for (const auto& [fancy, simple] : look_alikes)
    for (std::size_t at = plain.find(fancy); at != std::string::npos; at = plain.find(fancy, at))
      plain.replace(at, fancy.size(), simple);
  return plain;
}

struct Word {
  std::string_view text;
  bool starts_column;
};

std::vector<Word> words_of(std::string_view text) {
  std::vector<Word> words;
  bool starts_column = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const bool ends_column = at == text.size() || is_one_of(text[at], column_gaps);
    if (!ends_column && !is_one_of(text[at], field_gaps)) continue;
    if (at > start) {
      words.push_back({text.substr(start, at - start), starts_column});
      starts_column = false;
    }
    starts_column |= ends_column;
    start = at + 1;
  }
  return words;
}

// Drops what stands before the board: other columns, or the word "fen".
void drop_label(std::vector<Word>& words) {
  const auto is_board = [](const Word& word) { return std::ranges::count(word.text, '/') >= 7; };
  const auto board = std::ranges::find_if(words, is_board);
  if (board == words.end() || board == words.begin()) return;
  if (board->starts_column || lower_case((board - 1)->text).starts_with("fen")) words.erase(words.begin(), board);
}

// An EPD opcode, or a remark after the FEN.
bool is_remark(std::string_view word) {
  return word[0] == '#' || (word.size() > 1 && is_lower(to_lower(word[0])) && is_lower(to_lower(word[1])));
}

// Some tools put tabs or commas between a FEN's own fields, so the first gap tells which kind ends the FEN.
bool ends_fen(const std::vector<Word>& words, std::size_t index) {
  const Word& word = words[index];
  if (word.text[0] == '#' || (index >= 4 && is_remark(word.text))) return true;
  if (index < 2 || !word.starts_column) return false;
  if (words[1].starts_column) return word.text.find_first_not_of("KQkq") != std::string::npos && is_remark(word.text);
  return true;
}

}  // namespace

FenFields split_fen(std::string_view text) {
  if (text.size() > max_fen_length) throw InputError(fmt::format("the FEN is longer than {} bytes", max_fen_length));
  const std::string plain = without_look_alikes(text);
  std::vector<Word> words = words_of(plain);
  drop_label(words);

  FenFields fields;
  const std::array slots{&fields.board,      &fields.side,  &fields.castling,
                         &fields.en_passant, &fields.clock, &fields.move_number};
  std::size_t next = 0;
  for (; next < std::min(slots.size(), words.size()) && !ends_fen(words, next); ++next) *slots[next] = words[next].text;
  if (next + 1 < words.size() && words[next].text == "moves" && !words[next].starts_column)
    throw InputError("moves follow the FEN; give the FEN of the position that they lead to");
  for (; next + 1 < words.size(); ++next) {
    if (words[next].text == "hmvc") fields.clock = words[next + 1].text;
    if (words[next].text == "fmvn") fields.move_number = words[next + 1].text;
  }
  return fields;
}

}  // namespace ducktb
