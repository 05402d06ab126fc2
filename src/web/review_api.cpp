#include "web/review_api.h"

#include <utility>

#include "analysis/review/review.h"
#include "base/error.h"
#include "web/page_json.h"

namespace ducktb::web {
namespace {

using nlohmann::json;

// Together they bound the reply, and the time for it.
constexpr std::size_t most_games_shown = 100;
constexpr std::size_t most_plies_shown = 20'000;

json plies_json(const GameReview& review) {
  json plies = json::array();
  const ReviewedPosition* before = nullptr;
  for (const ReviewedPosition& now : review.positions) {
    const Variant& variant = *review.variant;
    const Rating rating = now.known ? now.known->rating : Rating{};
    plies.push_back(before != nullptr && before->played ? ply_json(variant, before->position, *before->played, rating)
                                                        : ply_json(variant, now.position, rating));
    if (before != nullptr && before->known && before->judgement) {
      plies.back()["mistake"] = mistake_json(variant, before->position, *before->known, *before->judgement);
      plies.back()["remark"] = judgement_in_words(variant, before->position, *before->known, *before->judgement);
    }
    before = &now;
  }
  return plies;
}

json wanted_json(const GameReview& review) {
  json wanted = json::array();
  for (const auto& [tables, metric] : {std::pair(&review.further_tables, "dtm"), {&review.dtz_tables, "dtz"}})
    for (const WantedTable& table : *tables)
      wanted.push_back({{"material", table.material.name()}, {"metric", metric}, {"ply", table.ply}});
  return wanted;
}

}  // namespace

std::string review_page_json(const LiveTables& tables, Rules rules, std::string_view bytes) {
  const ReviewTables current = [&](Rules own) -> const TablesAtHand& { return tables.current(own); };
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
                     {"plies", plies_json(review)},
                     {"wanted", wanted_json(review)}});
  }
  return text_of({{"games", games}, {"more", written.has_value()}});
}

}  // namespace ducktb::web
