#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/line_reader.h"

namespace ducktb {

struct WrittenMove {
  std::string text;
  std::uint64_t line = 0;
  std::string comments;    // with their braces, and glyphs such as $1
  std::string variations;  // with their parentheses
};

// A game of a PGN or PGN4 file, of which no move has been tried yet.
struct WrittenGame {
  std::uint64_t line = 0;  // its first
  std::vector<std::pair<std::string, std::string>> tags;
  std::string comments;  // before the first move
  std::vector<WrittenMove> moves;
  std::string result;  // the one after the moves, if any
  std::string error;   // why the moves are cut short

  // The name is in lower case, and matches any.
  std::optional<std::string_view> tag(std::string_view name) const;
};

// Splits a text into games, holding one at a time. A game that cannot be read does not spoil the next.
class GameReader {
 public:
  static constexpr std::size_t most_line_bytes = std::size_t{1} << 20;
  static constexpr std::size_t most_game_bytes = std::size_t{4} << 20;
  static constexpr std::size_t most_plies = 20'000;  // more than the 75-move rule allows

  explicit GameReader(LineReader lines) : lines_(std::move(lines)) {}

  // Empty at the end. Throws InputError if the input is no text, or cannot be read.
  std::optional<WrittenGame> next();

 private:
  void read_game();
  bool next_line();
  bool find_token();
  bool at_tag() const;
  bool tag_begins_next_game() const;
  void read_tag();
  void read_comment();
  void read_parenthesis();
  void read_word();
  void add_move(std::string word);
  void add_note(std::string_view note);
  void fail(std::string reason);
  bool has_begun() const { return !game_.tags.empty() || !game_.moves.empty() || !game_.error.empty(); }

  LineReader lines_;
  LineReader::Line line_;
  std::string_view rest_;  // of the line
  bool after_blank_line_ = false;

  WrittenGame game_;
  std::size_t game_bytes_ = 0;
  std::size_t depth_ = 0;  // of variations
  bool in_moves_ = false;
};

bool is_game_result(std::string_view word);

}  // namespace ducktb
