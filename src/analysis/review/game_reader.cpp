#include "analysis/review/game_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"

namespace ducktb {
namespace {

constexpr std::string_view pgn_blanks = " \t\f\v\x1a";
constexpr std::size_t most_tags = 1000;

void replace_each(std::string& text, std::string_view from, std::string_view to) {
  std::string replaced;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size())
    replaced.append(text, done, at - done).append(to);
  if (done > 0) text = replaced + text.substr(done);
}

// Web pages and word processors put these in place of PGN's signs.
std::string in_plain_signs(std::string_view word) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> signs{
      {{"\u2026", "..."}, {"\u00BD", "1/2"}, {"\u2013", "-"}, {"\u00D7", "x"}}};
  std::string plain(word);
  for (const auto& [fancy, sign] : signs) replace_each(plain, fancy, sign);
  return plain;
}

std::string_view after_run(std::string_view text, std::string_view set) {
  return text.substr(std::min(text.size(), text.find_first_not_of(set)));
}

// `text` begins with '['.
std::string_view tag_name_in(std::string_view text) {
  text = after_run(text.substr(1), pgn_blanks);
  const auto is_in_name = [](char c) { return is_upper(to_upper(c)) || is_digit(c) || is_one_of(c, "_-"); };
  return {text.begin(), std::ranges::find_if_not(text, is_in_name)};
}

std::string_view after_tag_name(std::string_view text) {
  return after_run(after_run(text.substr(1), pgn_blanks).substr(tag_name_in(text).size()), pgn_blanks);
}

// Moves a tag's value from `text` to `value`. False if it does not end there. Many programs do not escape a quote,
// so only one before ']' ends it.
bool take_tag_value(std::string_view& text, std::string& value) {
  while (!text.empty()) {
    if (text[0] == '"' && after_run(text.substr(1), pgn_blanks).starts_with(']')) {
      text.remove_prefix(text.find(']') + 1);
      return true;
    }
    if (text.starts_with("\\\\") || (text.starts_with("\\\"") && trimmed(text) != "\\\"]")) text.remove_prefix(1);
    value += text[0];
    text.remove_prefix(1);
  }
  return false;
}

// "12.e4" is "e4", and "12..." is nothing. Castling may be written with zeros.
std::string_view without_move_number(std::string_view word) {
  const std::string_view rest = after_run(word, "0123456789");
  return rest.empty() || rest[0] == '.' ? after_run(rest, ".") : word;
}

// Takes "!?" and its like off a word, and gives the glyph that stands for it.
std::string take_glyph(std::string& word) {
  constexpr std::array<std::string_view, 6> marks{"!", "?", "!!", "??", "!?", "?!"};
  const std::size_t end = word.find_last_not_of("!?") + 1;
  const auto found = std::ranges::find(marks, std::string_view(word).substr(end));
  word.resize(end);
  return found == marks.end() ? "" : fmt::format("${}", found - marks.begin() + 1);
}

// It has a square, or the ranks of a FEN.
bool may_be_a_move(const WrittenMove& move) {
  const auto is_square = [](char file, char rank) { return file >= 'a' && file <= 'n' && is_digit(rank); };
  return std::ranges::adjacent_find(move.text, is_square) != move.text.end() || std::ranges::count(move.text, '/') >= 7;
}

}  // namespace

bool is_game_result(std::string_view word) {
  return word == "1-0" || word == "0-1" || word == "1/2-1/2" || word == "*";
}

std::optional<std::string_view> WrittenGame::tag(std::string_view name) const {
  for (const auto& [key, value] : tags)
    if (key.size() == name.size() && lower_case(key) == name) return value;
  return std::nullopt;
}

std::optional<WrittenGame> GameReader::next() {
  do {
    read_game();
    if (!has_begun()) return std::nullopt;
  } while (game_.tags.empty() && !game_.moves.empty() && std::ranges::none_of(game_.moves, may_be_a_move));  // a title
  return std::move(game_);
}

void GameReader::read_game() {
  game_ = {};
  game_bytes_ = depth_ = 0;
  in_moves_ = false;
  while (game_.result.empty() && find_token()) {
    if (at_tag() && tag_begins_next_game()) break;
    if (!has_begun()) game_.line = line_.number;
    if (line_.too_long) fail(fmt::format("line {} is longer than 1 MiB", line_.number));
    if (rest_[0] == '[') {
      read_tag();
    } else if (is_one_of(rest_[0], "{;")) {
      read_comment();
    } else if (is_one_of(rest_[0], "()")) {
      read_parenthesis();
    } else {
      read_word();
    }
  }
  if (depth_ > 0) fail("a variation is not closed: add its ')'");
}

bool GameReader::next_line() {
  after_blank_line_ = after_run(line_.text, pgn_blanks).empty();
  rest_ = {};
  std::optional<LineReader::Line> line = lines_.next();
  if (!line) return false;
  line_ = std::move(*line);
  const auto is_binary = [](char c) { return c >= 0 && c < ' ' && !is_one_of(c, pgn_blanks); };
  if (line_.number == 1 && std::ranges::any_of(line_.text, is_binary))
    throw InputError("this is not text: give PGN or PGN4, and unpack a compressed file first");
  replace_each(line_.text, "\u00A0", " ");
  replace_each(line_.text, "\uFEFF", " ");
  rest_ = line_.text;
  if (has_begun()) game_bytes_ += rest_.size() + 1;
  if (game_bytes_ > most_game_bytes) fail("the game is longer than 4 MiB");
  return true;
}

bool GameReader::find_token() {
  while ((rest_ = after_run(rest_, pgn_blanks)).empty() || line_.text.starts_with('%'))
    if (!next_line()) return false;
  return true;
}

bool GameReader::at_tag() const {
  return rest_.starts_with('[') && !tag_name_in(rest_).empty() && after_tag_name(rest_).starts_with('"');
}

// A game may lack its result, and even its moves.
bool GameReader::tag_begins_next_game() const {
  return has_begun() && (in_moves_ || (after_blank_line_ && game_.tag(lower_case(tag_name_in(rest_)))));
}

void GameReader::read_tag() {
  const std::string problem = fmt::format(R"(the tag on line {} is not of the form [Name "value"])", line_.number);
  if (!at_tag()) {
    rest_ = {};
    return fail(problem);
  }
  if (!has_begun()) game_.comments.clear();  // they were about the file, or the game before
  depth_ = 0;
  in_moves_ = false;
  const std::string name(tag_name_in(rest_));
  std::string value;
  rest_ = after_tag_name(rest_).substr(1);
  // chess.com breaks a FEN4 into lines.
  while (!take_tag_value(rest_, value)) {
    if (value.size() > most_line_bytes || !next_line() || trimmed(rest_).empty() || at_tag()) return fail(problem);
    value += ' ';
  }
  if (game_.tags.size() == most_tags) return fail("the game has more than 1,000 tags");
  if (game_bytes_ <= most_game_bytes) game_.tags.emplace_back(name, std::move(value));
}

void GameReader::read_comment() {
  const std::uint64_t first_line = line_.number;
  const bool ends_with_line = rest_[0] == ';';
  rest_.remove_prefix(1);
  std::string text;
  for (std::size_t end = 0;; text += ' ') {
    end = ends_with_line ? std::string_view::npos : rest_.find('}');
    text += rest_.substr(0, end);
    text.resize(std::min(text.size(), most_game_bytes));
    rest_.remove_prefix(end == std::string_view::npos ? rest_.size() : end + 1);
    if (ends_with_line || end != std::string_view::npos) break;
    if (!next_line() || (after_blank_line_ && at_tag())) {
      in_moves_ = true;
      return fail(fmt::format("the comment that begins on line {} is not closed: add its '}}'", first_line));
    }
  }
  std::erase(text, '}');
  add_note('{' + std::string(trimmed(text)) + '}');
}

void GameReader::read_parenthesis() {
  const bool opens = rest_[0] == '(';
  rest_.remove_prefix(1);
  in_moves_ = true;
  if (!opens && depth_ == 0) return fail(fmt::format("the ')' on line {} closes no variation", line_.number));
  if (opens) ++depth_;
  add_note(opens ? "(" : ")");
  if (!opens) --depth_;
}

void GameReader::read_word() {
  const std::string_view written = rest_.substr(0, rest_.find_first_of(" \t\f\v\x1a{;()[$", 1));
  rest_.remove_prefix(written.size());
  in_moves_ = true;
  if (depth_ > 0 || written[0] == '$') return add_note(written);
  std::string word(without_move_number(in_plain_signs(written)));
  if (word == "1/2") word = "1/2-1/2";
  if (is_game_result(word)) {
    if (has_begun()) game_.result = word;
    return;
  }
  const std::string glyph = take_glyph(word);
  const bool is_sign = word == "e.p." || word.find_first_not_of("+-=/#") == std::string::npos;
  if (!is_sign) add_move(std::move(word));
  if (!glyph.empty()) add_note(glyph);
}

void GameReader::add_move(std::string word) {
  if (!game_.error.empty()) return;
  if (game_.moves.size() == most_plies) return fail("the game is longer than 20,000 plies");
  // A blank may part a turn's two legs.
  if (!game_.moves.empty() &&
      (is_one_of(game_.moves.back().text.back(), ",@&") || is_one_of(word[0], ",@&") || word.starts_with("\u0398"))) {
    game_.moves.back().text += word;
  } else {
    game_.moves.push_back({std::move(word), line_.number, {}, {}});
  }
}

void GameReader::add_note(std::string_view note) {
  if (!game_.error.empty() || (game_.moves.empty() && depth_ > 0)) return;
  std::string& notes = game_.moves.empty() ? game_.comments
                       : depth_ > 0        ? game_.moves.back().variations
                                           : game_.moves.back().comments;
  if (notes.size() > most_game_bytes) return;
  if (!notes.empty() && notes.back() != '(' && note != ")") notes += ' ';
  notes += note;
}

void GameReader::fail(std::string reason) {
  if (!game_.error.empty()) return;
  game_.error = std::move(reason);
  if (depth_ > 0 && !game_.moves.empty()) game_.moves.back().variations.clear();  // the last is left open
}

}  // namespace ducktb
