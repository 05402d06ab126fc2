// A review as text and as TSV.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/review/review.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "probe/verdict.h"

namespace ducktb {
namespace {

// A name must not steer the terminal.
std::string player_name(const WrittenGame& written, std::string_view tag, std::string_view pgn4_tag) {
  std::string name(written.tag(tag).value_or(written.tag(pgn4_tag).value_or("?")).substr(0, 100));
  std::ranges::replace_if(
      name, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return name;
}

// "win in 63", for the side to move.
std::string short_value(const Rating& rating) {
  const bool has_depth = rating.dtm && !rating.dtm->is_draw();
  return std::string(name_of(rating.category)) + (has_depth ? fmt::format(" in {}", rating.dtm->plies()) : "");
}

std::string turn_lines(const GameReview& review) {
  std::string text;
  bool last_was_known = false;
  for (const auto& [position, played, known, judgement] : review.positions) {
    const std::string label = move_number_label(position);
    if (known && (!last_was_known || !played)) {
      text += fmt::format("  {} {}\n    {}\n", played ? "From" : "At the end", to_fen(position),
                          verdict_in_words(*review.variant, position, known->rating));
    }
    if (judgement) {
      text +=
          fmt::format("  {:<6} {:<10} {:<12} {}\n", label, to_san(*review.variant, position, *played),
                      short_value(known->rating), judgement_in_words(*review.variant, position, *known, *judgement));
    }
    last_was_known = known.has_value();
  }
  return text;
}

std::string wanted_line(const GameReview& review, std::string_view title, const std::vector<WantedTable>& wanted) {
  std::string list;
  for (const auto& [material, ply] : wanted) {
    list += fmt::format("{}{} (from move {})", list.empty() ? "" : ", ", material.name(),
                        review.positions[ply].position.move_number);
  }
  return list.empty() ? "" : fmt::format("  {}: {}\n", title, list);
}

}  // namespace

std::string review_as_text(const GameReview& review) {
  std::string text = fmt::format("Game {}: {} - {}, {}\n", review.number, player_name(review.written, "white", "red"),
                                 player_name(review.written, "black", "yellow"), review.result);
  const std::string turns = turn_lines(review);
  text += turns.empty() && !review.positions.empty() ? "  The tables know none of its positions.\n" : turns;
  if (!review.error.empty()) text += fmt::format("  Stopped: {}\n", review.error);
  return text + wanted_line(review, "Tables that would reach further back", review.further_tables) +
         wanted_line(review, "Tables of dtz that would settle the 50-move rule", review.dtz_tables);
}

std::string review_as_tsv(const GameReview& review, Metric metric) {
  std::string text;
  for (std::size_t ply = 0; ply < review.positions.size(); ++ply) {
    const auto& [position, played, known, judgement] = review.positions[ply];
    if (!known) continue;
    const std::optional<Score>& depth = known->rating[metric];
    text +=
        fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", review.number, ply, to_fen(position),
                    result_name(depth.value_or(score_at_hand(known->rating))),
                    depth && metric != Metric::wdl ? std::to_string(depth->plies()) : "", played ? to_uci(*played) : "",
                    known->best ? to_uci(known->best->turn) : "", judgement ? name_of(judgement->grade) : "");
  }
  return text;
}

}  // namespace ducktb
