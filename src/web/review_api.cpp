#include "web/review_api.h"

#include <utility>

#include "analysis/review/review.h"
#include "base/error.h"
#include "web/natural_play.h"
#include "web/page_json.h"

namespace ducktb::web {
namespace {

using nlohmann::json;

// Together they bound the reply, and the time for it.
constexpr std::size_t most_games_shown = 100;
constexpr std::size_t most_plies_shown = 20'000;

// The better turn names a Duck square only where one matters.
void add_judgement(json& ply, const Ranker& ranker, const Position& position, const Assessment& known,
                   Judgement judgement) {
  bool anywhere = false;
  if (judgement.better) {
    const NaturalMove better = with_natural_duck(ranker, position, ranker.rate(position, *judgement.better), Aim::mate);
    anywhere = better.duck_anywhere;
    judgement.better = better.ranked.turn;
    if (anywhere || better.ranked.after.end == GameEnd::king_captured) judgement.better->duck = no_square;
  }
  ply["mistake"] = mistake_json(ranker.variant(), position, known, judgement);
  ply["remark"] =
      judgement_in_words(ranker.variant(), position, known, judgement) + (anywhere ? " The Duck may go anywhere." : "");
}

json plies_json(const TablesAtHand* tables, const GameReview& review) {
  json plies = json::array();
  const ReviewedPosition* before = nullptr;
  for (const ReviewedPosition& now : review.positions) {
    const Variant& variant = *review.variant;
    const Rating rating = now.known ? now.known->rating : Rating{};
    plies.push_back(before != nullptr && before->played ? ply_json(variant, before->position, *before->played, rating)
                                                        : ply_json(variant, now.position, rating));
    if (before != nullptr && before->known && before->judgement)
      add_judgement(plies.back(), tables->ranker, before->position, *before->known, *before->judgement);
    before = &now;
  }
  return plies;
}

json lacking_tables_json(const GameReview& review) {
  json wanted = json::array();
  for (const auto& [tables, metric] : {std::pair(&review.further_tables, "dtm"), {&review.dtz_tables, "dtz"}})
    for (const WantedTable& table : *tables)
      wanted.push_back({{"material", table.material.name()}, {"metric", metric}, {"ply", table.ply}});
  return wanted;
}

}  // namespace

std::string review_page_json(const LiveTables& tables, Rules rules, std::string_view bytes) {
  const TablesAtHand* used = nullptr;  // by the latest game
  const ReviewTables current = [&](Rules own) -> const TablesAtHand& { return *(used = &tables.current(own)); };
  GameReader reader(LineReader::of_bytes(bytes, GameReader::most_line_bytes));
  std::optional<WrittenGame> written = reader.next();
  if (!written) throw InputError("there is no game in this text: give PGN or PGN4");
  json games = json::array();
  for (std::size_t plies = 0; written && games.size() < most_games_shown && plies < most_plies_shown;
       written = reader.next()) {
    const GameReview review = review_game(std::move(*written), games.size() + 1, current, rules);
    plies += review.positions.size();
    games.push_back({{"white", review.written.tag("white").value_or("")},
                     {"black", review.written.tag("black").value_or("")},
                     {"result", review.result},
                     {"rules", name_of(review.variant == nullptr ? rules : review.variant->rules)},
                     {"error", review.error},
                     {"warning", review.warning},
                     {"plies", plies_json(used, review)},
                     {"wanted", lacking_tables_json(review)}});
  }
  return text_of({{"games", games}, {"more", written.has_value()}});
}

}  // namespace ducktb::web
