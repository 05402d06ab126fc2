#include "web/rating.h"

#include <algorithm>
#include <tuple>

#include "base/error.h"
#include "chess/fen.h"

namespace ducktb::web {
namespace {

Category plain_category(Score score) {
  return score.is_win() ? Category::win : score.is_loss() ? Category::loss : Category::draw;
}

Category category_of(const Rating& rating, int clock, int clock_before) {
  const std::optional<Score> unlimited = rating.dtm ? rating.dtm : rating.dtc;
  if (!rating.dtz) return unlimited ? plain_category(*unlimited) : Category::unknown;
  const Score limited = clock_before < fifty_move_plies ? rating.dtz->within(fifty_move_plies - clock) : Score::draw();
  if (!limited.is_draw()) return plain_category(limited);
  const Score spoiled = unlimited.value_or(*rating.dtz);
  return spoiled.is_win() ? Category::cursed_win : spoiled.is_loss() ? Category::blessed_loss : Category::draw;
}

// The inverse of Score::step_back.
Score step_forward(Score score) {
  return score.is_win() ? Score::loss(score.plies() - 1) : score.is_loss() ? Score::win(score.plies() - 1) : score;
}

bool better(const RatedMove& a, const RatedMove& b) {
  return std::tie(a.rating.category, a.rating.dtm) < std::tie(b.rating.category, b.rating.dtm);
}

// For a position whose own table is missing: a capture may still lead into one that is there.
Turn with_duck_square(const Tablebase& tables, const Position& position, const Move& move) {
  if (!tables.variant().has_duck()) return {move};
  const Turn any{move, lowest(duck_squares(tables.variant(), position, move))};
  if (!has_table(tables, play(tables.variant(), position, move))) return any;
  try {
    const DuckMap map = rate_duck_squares(tables, position, move);
    return {move, static_cast<Square>(std::ranges::max_element(map) - map.begin())};
  } catch (const MissingTable&) {
    return any;
  }
}

}  // namespace

bool has_table(const Tablebase& tables, const Position& position) {
  return position.size <= max_table_men && position.has_both_kings() && tables.has(Material::of(position));
}

std::optional<Score> known_value(const Tablebase& tables, const Position& position) {
  if (position.size > max_table_men) return std::nullopt;
  try {
    return value_of(tables, position);
  } catch (const MissingTable&) {
    return std::nullopt;
  }
}

Rater::Rater(const TableSet& tables, const Position& root)
    : tables_(tables), root_(root), has_dtc_(has_table(tables.dtc, root)), has_dtz_(has_table(tables.dtz, root)) {}

std::string Rater::key() const {
  return std::string(name_of(tables_.variant().rules)) + (has_dtc_ ? " dtc " : " ") + (has_dtz_ ? "dtz " : "") +
         to_fen(root_);
}

bool Rater::is_final(const Rating& rating) const {
  return rating.dtm && (rating.dtc || !has_dtc_) && (rating.dtz || !has_dtz_);
}

Rating Rater::rate(const Position& position, int clock_before) const {
  return rate(position, clock_before, std::nullopt);
}

Rating Rater::rate(const Position& position, int clock_before, std::optional<Score> dtm) const {
  const Variant& variant = tables_.variant();
  Position fresh = position;
  fresh.clock = 0;
  Rating rating;
  rating.end = game_end(variant, position);
  const auto value = [&](const Tablebase& tables) -> std::optional<Score> {
    if (rating.end == GameEnd::none) return known_value(tables, fresh);
    if (rating.end != GameEnd::stalemate) return Score::loss(0);
    return variant.has_duck() ? Score::win(0) : Score::draw();
  };
  rating.dtm = dtm ? dtm : value(tables_.dtm);
  if (has_dtc_) rating.dtc = value(tables_.dtc);
  if (has_dtz_) rating.dtz = value(tables_.dtz);
  rating.category = category_of(rating, position.clock, clock_before);
  return rating;
}

RatedMove Rater::rate(const Candidate& candidate) const {
  const Position after = play(tables_.variant(), root_, candidate.turn);
  return {candidate.turn, after, rate(after, root_.clock, candidate.dtm)};
}

// Each metric proposes a Duck square for each move: the fastest mate's may forfeit a win to the 50-move rule.
std::vector<Rater::Candidate> Rater::candidates() const {
  std::vector<Candidate> turns;
  const auto propose = [&](const Tablebase& tables) {
    try {
      for (const RatedTurn& rated : rate_moves(tables, root_))
        turns.push_back(
            {rated.turn, tables.metric() == Metric::dtm ? std::optional(step_forward(rated.score)) : std::nullopt});
    } catch (const MissingTable&) {
      return;  // a smaller table is missing, so the moves are rated one by one
    }
  };
  if (has_table(tables_.dtm, root_)) propose(tables_.dtm);
  if (has_dtz_) propose(tables_.dtz);
  if (has_dtc_ && turns.empty()) propose(tables_.dtc);
  if (!turns.empty()) return turns;
  for (const Move& move : legal_moves(tables_.variant(), root_))
    turns.push_back({with_duck_square(tables_.dtm, root_, move), std::nullopt});
  return turns;
}

std::vector<RatedMove> Rater::moves() const {
  std::vector<RatedMove> moves;
  for (const Candidate& candidate : candidates()) {
    const Turn& turn = candidate.turn;
    const auto known = std::ranges::find(moves, turn.move, [](const RatedMove& rated) { return rated.turn.move; });
    if (known == moves.end())
      moves.push_back(rate(candidate));
    else if (known->turn != turn)
      *known = std::min(*known, rate(candidate), better);
  }
  std::ranges::stable_sort(moves, better);
  return moves;
}

Rating Rater::root(const std::vector<RatedMove>& moves) const {
  Rating rating = rate(root_, root_.clock - 1);
  // One move that is known to win settles the category, whatever the others are worth.
  if (rating.category == Category::unknown && !moves.empty() && moves.front().rating.category == Category::loss)
    rating.category = Category::win;
  return rating;
}

}  // namespace ducktb::web
