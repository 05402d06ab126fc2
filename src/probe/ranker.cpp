#include "probe/ranker.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "base/error.h"
#include "chess/fen.h"
#include "probe/value.h"

namespace ducktb {
namespace {

constexpr std::array every_metric{Metric::dtm, Metric::dtc, Metric::dtz, Metric::wdl};

// Greater is better.
using MoveKey = std::pair<Category, std::array<Score, 2 * every_metric.size()>>;

// The first metric that finds a win or loss decides. Under dtc and dtz all winning conversions are wins in 1, so the
// opponent's own distance breaks ties: that ends the game when it can be ended.
MoveKey key_of_move(const RankedMove& move, Aim aim) {
  MoveKey key{aim == Aim::depth ? Category::draw : opposite(move.after.category), {}};
  const Metric first = aim == Aim::zeroing ? Metric::dtz : aim == Aim::conversion ? Metric::dtc : Metric::dtm;
  const Metric second = first == Metric::dtm ? Metric::dtz : Metric::dtm;
  const Metric third = first == Metric::dtc ? Metric::dtz : Metric::dtc;
  std::size_t slot = 0;
  for (const Metric metric : {first, second, third, Metric::wdl}) {
    key.second[slot++] = move.score(metric).value_or(Score::draw());
    key.second[slot++] = move.after[metric].value_or(Score::draw()).step_back();
    if (!key.second[slot - 1].is_draw()) break;
  }
  return key;
}

// A result with the most plies that its dtz can have. A Duck square that no entry holds may take one more than the
// table's longest.
Score with_most_plies(Score result, const Tablebase& results, const Position& men) {
  int longest = 0;
  for (const SideStatistics& side : results.table(Material::of(men)).info().statistics)
    longest = std::max({longest, side.longest_win, side.longest_loss});
  return Score::of(result.is_win() ? 1 : result.is_loss() ? -1 : 0, std::min(longest + 1, fifty_move_plies));
}

// What the best move adds to a rating that the position's own tables leave open.
void settle_by_move(Rating& rating, const RankedMove& best) {
  if ((is_maybe(rating.category) && best.category != Category::unknown) || best.category == Category::win)
    rating.category = best.category;
}

}  // namespace

bool ranks_before(const RankedMove& a, const RankedMove& b, Aim aim) {
  return key_of_move(a, aim) > key_of_move(b, aim);
}

void report_contradiction(const Tablebase& tables, const Position& position) {
  throw BadTable(fmt::format("the tables contradict each other at {}; run `ducktb verify` on {} and its smaller tables",
                             to_fen(position), tables.table(Material::of(position)).path().string()));
}

// The men of a position, and what each table says of them for each square of the Duck.
class Ranker::Placement {
 public:
  Placement(const Ranker& ranker, const Shelf& shelf, const Position& men) : ranker_(ranker), shelf_(shelf), men_(men) {
    if (men.castling != 0 && men.has_both_kings()) return;
    for (const Metric metric : every_metric)
      if (const Tablebase* tables = shelf[slot_of(metric)])
        unless_missing(metric, [&] { values_[slot_of(metric)].emplace(*tables, men_); });
  }

  // With the Duck on each table's worst square, though they may differ: no square does better for the opponent.
  Rating worst(Square duck_leaves) const {
    Rating rating;
    for (const Metric metric : every_metric)
      if (const auto& values = values_[slot_of(metric)]) rating[metric] = values->given_duck_leaves(duck_leaves);
    return finished(rating, no_square, false);
  }

  Rating at(Square duck) {
    Rating rating;
    for (const Metric metric : every_metric)
      if (auto& values = values_[slot_of(metric)]) unless_missing(metric, [&] { rating[metric] = values->at(duck); });
    return finished(rating, duck, !ranker_.variant().has_duck());
  }

  Bitboard worst_squares() const {
    Bitboard squares = 0;
    for (const auto& values : values_)
      if (values && values->worst_square() != no_square) squares |= bit(values->worst_square());
    return squares;
  }

  // The table of depths that alone speaks here, if there is such a one.
  const Tablebase* only_table() const {
    const auto speaks = [](const std::optional<DuckValues>& values) { return values.has_value(); };
    if (std::ranges::count_if(values_, speaks) != 1 || values_[slot_of(Metric::wdl)]) return nullptr;
    return shelf_[std::ranges::find_if(values_, speaks) - values_.begin()];
  }

 private:
  template <class LookUp>
  void unless_missing(Metric metric, LookUp look_up) {
    try {
      look_up();
    } catch (const MissingTable&) {
      if (metric == ranker_.required_) throw;
      values_[slot_of(metric)].reset();
    }
  }

  // Generating moves costs more than a probe, so a depth is trusted to say that the game goes on.
  Rating finished(Rating rating, Square duck, bool find_drawn_end) const {
    const std::optional<Score> depth = rating.dtm ? rating.dtm : rating.dtc ? rating.dtc : rating.dtz;
    if (!depth || (depth->is_draw() ? find_drawn_end : depth->plies() == 0)) {
      Position position = men_;
      position.duck = duck;
      rating.end = game_end(ranker_.variant(), position);
    }
    if (rating.end != GameEnd::none) {
      rating.dtm = men_.has_both_kings() ? no_move_score(ranker_.variant(), men_) : Score::loss(0);
      for (const Metric metric : every_metric)
        if (shelf_[slot_of(metric)] != nullptr) rating[metric] = rating.dtm;
    } else if (rating.wdl) {
      rating.wdl = with_most_plies(*rating.wdl, *shelf_[slot_of(Metric::wdl)], men_);
    }
    rating.category = rating.category_at(men_.clock);
    return rating;
  }

  const Ranker& ranker_;
  Shelf shelf_;
  Position men_;
  std::array<std::optional<DuckValues>, every_metric.size()> values_;
};

// A position whose moves are rated.
class Ranker::Root {
 public:
  Root(const Ranker& ranker, const Position& position)
      : ranker_(ranker), position_(position), shelf_(ranker.shelf_for(position)) {
    // If several tables are missing, the error should name the one whose build brings them all.
    if (!ranker.required_ || !position.has_both_kings()) return;
    if (position.castling != 0) throw InputError("tables hold no castling rights");
    shelf_[slot_of(*ranker.required_)]->table(Material::of(position));
  }

  Rating own_rating() const { return Placement(ranker_, shelf_, position_).at(position_.duck); }

  Placement after(const Move& move) const {
    const Position men = play(ranker_.variant(), position_, move);
    const bool converts = resets_count(Metric::dtc, move) && men.has_both_kings();
    return {ranker_, converts ? smaller_shelf(men) : shelf_, men};
  }

  RankedMove rated(const Turn& turn, const Rating& after) const {
    const Category category = opposite(after.category);
    return {turn, position_.clock < fifty_move_plies ? category : after_claim(category), after};
  }

  // At least as good as the move is with any one Duck square, for a single probe.
  RankedMove hope_for(const Move& move) const { return rated({move}, after(move).worst(position_.duck)); }

  // The square of the fastest mate may forfeit a win to the 50-move rule, so all tables have a say in it.
  RankedMove with_best_duck(const Move& move, Aim aim) const {
    Placement men = after(move);
    if (!ranker_.variant().has_duck()) return rated({move}, men.at(no_square));
    const MoveKey hope = key_of_move(rated({move}, men.worst(position_.duck)), aim);
    const Bitboard allowed = duck_squares(ranker_.variant(), position_, move);
    std::optional<RankedMove> best;
    for (const Bitboard squares : {allowed & men.worst_squares(), allowed & ~men.worst_squares()}) {
      for (const Square duck : SquaresOf(squares)) {
        const RankedMove turn = rated({move, duck}, men.at(duck));
        if (key_of_move(turn, aim) >= hope) return turn;
        if (!best || ranks_before(turn, *best, aim)) best = turn;
      }
    }
    if (const Tablebase* tables = men.only_table())
      report_contradiction(*tables, play(ranker_.variant(), position_, move));
    return best.value();
  }

  // A Duck square may take a probe for each reply, so moves get one only while they may still be the best.
  std::optional<RankedMove> best_move(Aim aim) const {
    const MoveList moves = legal_moves(ranker_.variant(), position_);
    std::vector<std::pair<MoveKey, int>> hopes;  // of equal moves, the earlier is the better
    hopes.reserve(moves.size());
    for (const Move& move : moves) hopes.emplace_back(key_of_move(hope_for(move), aim), moves.begin() - &move);
    std::ranges::sort(hopes, std::greater());
    std::optional<RankedMove> best;
    std::pair<MoveKey, int> best_key;
    for (const auto& hope : hopes) {
      if (best && best_key > hope) break;
      const RankedMove turn = with_best_duck(*(moves.begin() - hope.second), aim);
      const std::pair key{key_of_move(turn, aim), hope.second};
      if (best && best_key > key) continue;
      best = turn;
      best_key = key;
    }
    return best;
  }

 private:
  // To learn that a table is missing takes system calls, so each material is looked for once.
  Shelf smaller_shelf(const Position& men) const {
    const auto [known, is_new] = smaller_shelves_.try_emplace(Material::of(men));
    Shelf& shelf = known->second;
    if (!is_new) return shelf;
    shelf = ranker_.shelf_for(men);
    const Tablebase* dtz = shelf_[slot_of(Metric::dtz)];
    if (dtz == nullptr || men.size > max_table_men) return shelf;
    if (const Tablebase& stand_in = dtz->after_conversion(men); &stand_in != dtz && !dtz->has(known->first)) {
      shelf[slot_of(Metric::dtz)] = nullptr;
      shelf[slot_of(Metric::wdl)] = &stand_in;
    }
    return shelf;
  }

  const Ranker& ranker_;
  const Position& position_;
  Shelf shelf_;
  mutable std::map<Material, Shelf> smaller_shelves_;
};

Ranker::Ranker(std::initializer_list<const Tablebase*> tables) : variant_(&(*tables.begin())->variant()) {
  for (const Tablebase* each : tables) tables_[slot_of(each->metric())] = each;
}

Ranker Ranker::requiring(Metric metric) const {
  Ranker strict = *this;
  strict.required_ = metric;
  return strict;
}

Ranker::Shelf Ranker::shelf_for(const Position& position) const {
  Shelf shelf = tables_;
  const bool may_have_table = position.size <= max_table_men && position.has_both_kings();
  for (const Tablebase*& tables : shelf) {
    if (tables == nullptr || tables->metric() == required_) continue;
    if (!may_have_table || !tables->has(Material::of(position))) tables = nullptr;
  }
  return shelf;
}

Rating Ranker::rate(const Position& position) const {
  const Root root(*this, position);
  Rating rating = root.own_rating();
  if (!is_maybe(rating.category)) return rating;
  if (const std::optional<RankedMove> move = root.best_move(Aim::mate)) settle_by_move(rating, *move);
  return rating;
}

RankedMove Ranker::rate(const Position& position, const Turn& turn) const {
  const Root root(*this, position);
  return root.rated(turn, root.after(turn.move).at(turn.duck));
}

std::vector<RankedMove> Ranker::rate_duck_squares(const Position& position, const Move& move) const {
  const Root root(*this, position);
  Placement men = root.after(move);
  std::vector<RankedMove> turns;
  for (const Square duck : SquaresOf(duck_squares(variant(), position, move)))
    turns.push_back(root.rated({move, duck}, men.at(duck)));
  return turns;
}

Ranking Ranker::rank(const Position& position, Aim aim) const {
  const Root root(*this, position);
  Ranking ranking{root.own_rating(), {}};
  for (const Move& move : legal_moves(variant(), position)) ranking.moves.push_back(root.with_best_duck(move, aim));
  std::stable_sort(ranking.moves.begin(), ranking.moves.end(),
                   [aim](const RankedMove& a, const RankedMove& b) { return ranks_before(a, b, aim); });
  if (!ranking.moves.empty()) settle_by_move(ranking.rating, ranking.moves.front());
  return ranking;
}

std::optional<RankedMove> Ranker::best(const Position& position, Aim aim) const {
  return Root(*this, position).best_move(aim);
}

// While the fastest mate would come too late, the fastest of the other moves need not make progress. The depth to a
// capture or pawn move falls with each ply, so no position comes a third time.
Aim Ranker::aim_in(const Game& game) const {
  const Position& position = game.position();
  if (!game.has_repeated() || Root(*this, position).own_rating().ends_in_time(position.clock)) return Aim::mate;
  return Aim::zeroing;
}

std::vector<RankedMove> Ranker::play_out(Game& game, Aim aim, std::size_t most_plies) const {
  std::vector<RankedMove> line;
  while (line.size() < most_plies && game.claim() == Claim::none) {
    const std::optional<RankedMove> move = best(game.position(), aim == Aim::mate ? aim_in(game) : aim);
    if (!move || move->category == Category::draw || move->category == Category::unknown) break;
    game.play(move->turn);
    line.push_back(*move);
  }
  return line;
}

}  // namespace ducktb
