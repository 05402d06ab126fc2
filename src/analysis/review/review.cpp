#include "analysis/review/review.h"

#include <algorithm>
#include <utility>

#include "analysis/review/replay.h"
#include "base/error.h"
#include "base/text.h"

namespace ducktb {
namespace {

bool may_have_table(const Position& position) {
  return position.size <= max_table_men && position.castling == 0 && position.has_both_kings();
}

void want_table(std::vector<WantedTable>& wanted, const Position& position, std::size_t ply) {
  const Material material = Material::of(position).canonical();
  if (std::ranges::find(wanted, material, &WantedTable::material) == wanted.end()) wanted.push_back({material, ply});
}

bool has_any_table(const TablesAtHand& tables, const Material& material) {
  return tables.dtm.has(material) || tables.dtc.has(material) || tables.dtz.has(material) || tables.wdl.has(material);
}

// The end of a game needs no table, but it is no ending unless a table leads there or holds it.
bool is_within_reach(const TablesAtHand& tables, const Position& position, bool last_was_known) {
  if (game_end(tables.variant(), position) == GameEnd::none) return may_have_table(position);
  return last_was_known || (may_have_table(position) && has_any_table(tables, Material::of(position)));
}

void judge_turns(const TablesAtHand& tables, const Game& game, GameReview& review) {
  Material missing;  // looking for a table takes system calls, so it is not done again at each ply
  for (const Position& position : game.positions()) {
    const std::size_t ply = review.positions.size();
    const bool last_was_known = ply > 0 && review.positions.back().known;
    ReviewedPosition& now = review.positions.emplace_back();
    now.position = position;
    if (ply < game.turns().size()) now.played = game.turns()[ply];
    if (now.played ? !may_have_table(position) : !is_within_reach(tables, position, last_was_known)) continue;
    if (missing == Material::of(position)) continue;
    now.known = assess(tables.ranker, position);
    if (!now.known) {
      if (!has_any_table(tables, Material::of(position))) missing = Material::of(position);
      want_table(review.further_tables, position, ply);
      continue;
    }
    if (is_maybe(now.known->rating.category)) want_table(review.dtz_tables, position, ply);
    if (now.played) now.judgement = judge(tables.ranker, position, *now.known, *now.played);
  }
  std::ranges::reverse(review.further_tables);
}

std::string written_result(const WrittenGame& written) {
  const std::string_view tag = trimmed(written.tag("result").value_or(""));
  if (!written.result.empty() && written.result != "*") return written.result;
  return is_game_result(tag) ? std::string(tag) : "*";
}

}  // namespace

GameReview review_game(WrittenGame written, std::uint64_t number, const ReviewTables& tables, Rules rules) {
  GameReview review;
  review.number = number;
  review.written = std::move(written);
  review.result = written_result(review.written);
  review.error_line = review.written.line;
  const TablesAtHand* own = nullptr;
  Position start;
  try {
    own = &tables(rules_of(review.written, rules));
    review.variant = &own->variant();
    start = start_of(own->variant(), review.written);
  } catch (const InputError& refusal) {
    review.error = refusal.what();
  }
  // If the reader gave up among the tags, the start is not known.
  if (!review.written.error.empty() && review.written.moves.empty()) review.error = review.written.error;
  if (!review.error.empty()) return review;

  Game game(own->variant(), start);
  const Replayed replayed = replay(review.written, game);
  review.error = replayed.error;
  review.error_line = replayed.line;
  if (const std::string unknown = unknown_rules_of(review.written); !unknown.empty())
    review.warning = "it is judged as plain Duck Chess, since these RuleVariants are not known: " + unknown;
  if (review.result == "*") {
    if (replayed.gave_up) review.result = game.position().to_move == white ? "0-1" : "1-0";
    if (const auto end = result_on_board(game.variant(), game.position())) review.result = end->score;
  }
  judge_turns(*own, game, review);
  return review;
}

}  // namespace ducktb
