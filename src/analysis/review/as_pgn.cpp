// A review as PGN: the game with its own notes, and ours.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/review/replay.h"
#include "analysis/review/review.h"
#include "base/text.h"
#include "chess/fen.h"
#include "chess/fen_fields.h"
#include "chess/notation.h"
#include "probe/verdict.h"

namespace ducktb {
namespace {

std::string tag_line(std::string_view name, std::string_view value) {
  std::string line = fmt::format("[{} \"", name);
  for (const char c : value) {
    if (is_one_of(c, "\"\\")) line += '\\';
    line += c;
  }
  return line + "\"]\n";
}

// PGN's seven come first. A PGN4 that could be read becomes the PGN that pychess writes.
std::string tag_section(const GameReview& review) {
  const WrittenGame& written = review.written;
  std::vector<std::string> done{"result"};
  std::string text;
  for (const std::string_view name : {"Event", "Site", "Date", "Round", "White", "Black"}) {
    done.push_back(lower_case(name));
    text += tag_line(name, written.tag(done.back()).value_or(name == "Date" ? "????.??.??" : "?"));
  }
  text += tag_line("Result", review.result);
  if (!review.positions.empty() && review.variant->has_duck()) {
    done.insert(done.end(), {"variant", "rulevariants", "startfen4", "setup", "fen"});
    text += tag_line("Variant", "Duck");
    const std::string fen = to_fen(review.positions[0].position);
    if (fen != start_fen) text += tag_line("SetUp", "1") + tag_line("FEN", fen);
  }
  for (const auto& [name, value] : written.tags)
    if (std::ranges::find(done, lower_case(name)) == done.end()) text += tag_line(name, value);
  return text;
}

std::string as_comment(std::string text) {
  std::erase(text, '}');
  return '{' + text + '}';
}

// What follows a turn: our glyph, the game's comments, ours, the better turn, and the game's variations.
std::string notes_on_turn(const GameReview& review, std::size_t ply, bool keep_variations) {
  const auto& [position, played, known, judgement] = review.positions[ply];
  const WrittenMove& written = review.written.moves[ply];
  std::string notes = written.comments;
  if (judgement) {
    const Grade grade = judgement->grade;
    if (judgement->fault != Fault::none) notes.insert(0, grade == Grade::thrown ? "$4 " : "$6 ");
    notes += ' ' + as_comment(judgement_in_words(*review.variant, position, *known, *judgement));
    if (judgement->better)
      notes += fmt::format(" ({} {})", move_number_label(position),
                           pgn_san(*review.variant, review.positions[0].position, position, *judgement->better));
  }
  return keep_variations ? notes + ' ' + written.variations : notes;
}

std::string move_section(const GameReview& review) {
  const bool keep_variations = !is_pgn4(review.written);  // whose squares are not those of PGN
  std::string text = review.written.comments;
  bool needs_number = true;
  bool last_was_known = false;
  for (std::size_t ply = 0; ply < review.positions.size(); ++ply) {
    const auto& [position, played, known, judgement] = review.positions[ply];
    if (known && (!last_was_known || !played)) {
      text += ' ' + as_comment(verdict_in_words(*review.variant, position, known->rating) + '.');
      needs_number = true;
    }
    last_was_known = known.has_value();
    if (!played) break;
    if (needs_number || position.to_move == white) text += ' ' + move_number_label(position);
    const std::string notes = notes_on_turn(review, ply, keep_variations);
    text += ' ' + pgn_san(*review.variant, review.positions[0].position, position, *played) + ' ' + notes;
    needs_number = !trimmed(notes).empty();
  }
  if (!review.error.empty()) {
    std::string unread;
    for (std::size_t ply = std::max<std::size_t>(review.positions.size(), 1) - 1; ply < review.written.moves.size();
         ++ply)
      unread += ' ' + review.written.moves[ply].text;
    text += ' ' + as_comment(fmt::format("Stopped: {}.{}{}", review.error, unread.empty() ? "" : " Not read:", unread));
  }
  return text + ' ' + review.result;
}

}  // namespace

std::string review_as_pgn(const GameReview& review) {
  const std::string moves = move_section(review);
  std::string text = tag_section(review) + '\n';
  for (const std::string_view word : words_of(moves, " ")) append_wrapped(text, word);
  return text + '\n';
}

}  // namespace ducktb
