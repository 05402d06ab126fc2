#include "chess/fen_fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "chess/fen.h"
#include "chess/fen4.h"

namespace ducktb {
namespace {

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

// A last word that is no field, or the first of an EPD's operations, which may lack their semicolon if they are common.
bool ends_fields(std::string_view word, bool semicolon_follows) {
  constexpr std::array<std::string_view, 13> known{"1-0", "0-1", "1/2-1/2", "*",  "bm",   "am",  "id",
                                                   "ce",  "dm",  "pv",      "c0", "hmvc", "fmvn"};
  return std::ranges::find(known, word) != known.end() || (semicolon_follows && is_lower(to_lower(word[0])));
}

}  // namespace

std::string without_look_alikes(std::string_view text) {
  std::string plain(text);
  for (const auto& [fancy, simple] : look_alikes)
    for (std::size_t at = plain.find(fancy); at != std::string::npos; at = plain.find(fancy, at))
      plain.replace(at, fancy.size(), simple);
  return plain;
}

std::vector<std::string_view> words_of(std::string_view text, std::string_view gaps) {
  std::vector<std::string_view> words;
  for (std::size_t start = text.find_first_not_of(gaps); start != std::string_view::npos;
       start = text.find_first_not_of(gaps, start + words.back().size()))
    words.push_back(text.substr(start, text.find_first_of(gaps, start) - start));
  return words;
}

FenFields split_fen(std::string_view text) {
  if (text.size() > max_fen_length) throw InputError(fmt::format("the FEN is longer than {} bytes", max_fen_length));
  const std::string plain = without_look_alikes(text);
  text = trimmed(plain);
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  if (!find_fen4(text).empty()) return split_fen4(text);

  std::vector<std::string_view> words = words_of(text, " _\t\r\n\"'`;");
  const auto board = std::ranges::find_if(words, looks_like_board);
  if (board != words.begin() && board != words.end() && lower_case(*(board - 1)).starts_with("fen"))
    words.erase(words.begin(), board);

  FenFields fields;
  const std::array slots{&fields.board,      &fields.side,  &fields.castling,
                         &fields.en_passant, &fields.clock, &fields.move_number};
  std::size_t next = 0;
  for (; next < words.size() && !words[next].starts_with('#'); ++next) {
    const std::string_view word = words[next];
    if (word == "moves") throw InputError("moves follow the FEN; give the FEN of the position that they lead to");
    if (next >= 4 && ends_fields(word, text.find(';', word.data() - text.data()) != std::string_view::npos)) break;
    if (next == slots.size() && !looks_like_board(fields.board)) break;
    if (next == slots.size())
      throw InputError(fmt::format("{} follows the FEN's six fields; remove it, or put # before it", excerpt(word)));
    *slots[next] = word;
  }
  for (; next + 1 < words.size() && !words[next].starts_with('#'); ++next) {
    if (words[next] == "hmvc") fields.clock = words[next + 1];
    if (words[next] == "fmvn") fields.move_number = words[next + 1];
  }
  return fields;
}

}  // namespace ducktb
