#include "cli/input/batch_line.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.h"
#include "chess/fen4.h"
#include "chess/fen_fields.h"

namespace ducktb {
namespace {

// Some tools put tabs or commas between a FEN's own fields. `field` counts from the board, which is 0.
bool can_be_field(std::string_view column, std::size_t field, bool parted_already) {
  const std::string_view word = trimmed(column);
  if (field == 1) return true;
  if (field == 2 && word.find_first_not_of("KQkq-") == std::string_view::npos) return true;
  const bool is_text = word.size() > 1 && is_lower(to_lower(word[0])) && is_lower(to_lower(word[1]));
  return parted_already && field < 6 && !is_text;
}

}  // namespace

bool holds_no_position(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" \t,;\"`\x1a");
  return first == std::string_view::npos || line[first] == '#' || line.starts_with("sep=") ||
         (line.starts_with("```") && !looks_like_board(line));
}

bool is_header(std::string_view line) {
  if (looks_like_board(line)) return false;
  std::string columns = ',' + lower_case(line);
  std::erase_if(columns, [](char c) { return is_one_of(c, " \"'"); });
  std::ranges::replace_if(
      columns, [](char c) { return is_one_of(c, "\t;|_"); }, ',');
  return std::ranges::any_of(std::array{",fen", ",epd", ",position"},
                             [&](const char* name) { return columns.find(name) != std::string::npos; });
}

bool starts_long_fen4(std::string_view line) {
  const std::string_view fen4 = trimmed(find_fen4(line));
  return fen4.ends_with('-') || fen4.ends_with('/');
}

std::string fen_in_line(std::string_view line) {
  std::string plain = without_look_alikes(line);
  if (const std::string_view fen4 = find_fen4(plain); !fen4.empty()) return std::string(fen4);
  // A bracket that touches the board holds the men in hand of some other game, which must not be dropped.
  for (std::size_t at = 0; at < plain.size(); ++at)
    if (plain[at] == '[' && (at == 0 || !(is_digit(plain[at - 1]) || is_lower(to_lower(plain[at - 1])))))
      plain[at] = '\t';
  std::vector<std::string_view> columns = words_of(plain, "\t,;|\"'`]\r\n");
  std::erase_if(columns, [](std::string_view column) { return trimmed(column).empty(); });
  const auto first = std::ranges::find_if(columns, looks_like_board);
  if (first == columns.end()) return std::string(line);

  const auto fields_in = [](std::string_view text) {
    const std::vector<std::string_view> words = words_of(text, " _");
    return static_cast<std::size_t>(words.end() - std::ranges::find_if(words, looks_like_board));
  };
  std::string fen(*first);
  auto next = first + 1;
  for (; next != columns.end() && can_be_field(*next, fields_in(fen), next != first + 1); ++next)
    fen.append(" ").append(*next);
  // The operations of an EPD end in semicolons, and may give its clock.
  const std::string_view rest = std::string_view(plain).substr((next - 1)->data() + (next - 1)->size() - plain.data());
  if (fields_in(fen) > 4 && is_one_of(';', rest)) fen += ';';
  for (; next != columns.end(); ++next)
    if (trimmed(*next).starts_with("hmvc ") || trimmed(*next).starts_with("fmvn ")) fen.append(" ").append(*next);
  return fen;
}

}  // namespace ducktb
