#include "analysis/review/judgement.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "chess/notation.h"

namespace ducktb {
namespace {

// The least and the most that a category may come to: 0 for a loss, 1 for a draw, 2 for a win.
struct HalfPoints {
  int least;
  int most;
};

HalfPoints half_points_of(Category category) {
  using enum Category;
  const int least = category == win ? 2 : category == loss || category == maybe_loss || category == unknown ? 0 : 1;
  const int most = category == loss ? 0 : category == win || category == maybe_win || category == unknown ? 2 : 1;
  return {least, most};
}

// Against the best turn, and not the fastest mate, which the 50-move rule may forbid.
std::optional<int> plies_lost_by(const Assessment& known, const RankedMove& move) {
  const std::optional<Score> best = known.best ? known.best->score(Metric::dtm) : known.rating.dtm;
  const std::optional<Score> own = move.score(Metric::dtm);
  if (!best || !own || result_name(*best) != result_name(*own)) return std::nullopt;
  return std::max(0, best->is_win() ? own->plies() - best->plies() : best->plies() - own->plies());
}

Grade grade_of(const Assessment& known, const RankedMove& move) {
  const HalfPoints before = half_points_of(known.rating.category);
  const HalfPoints after = half_points_of(move.category);
  if (after.most < before.least) return Grade::thrown;
  const std::optional<int> lost = plies_lost_by(known, move);
  if (after.least < before.most) {
    const bool none_is_better = move.category != Category::unknown && known.best && !ranks_before(*known.best, move);
    return none_is_better ? Grade::best : Grade::uncertain;
  }
  if (after.least == 1 && after.most == 1) return Grade::best;
  if (!lost) return Grade::keeps;
  return *lost == 0 ? Grade::best : known.rating.category > Category::draw ? Grade::slower : Grade::sooner;
}

// The replies may settle what the tables leave open about the position itself.
RankedMove settled(const Ranker& ranker, const Position& position, RankedMove move) {
  if (is_maybe(move.category))
    move.category = opposite(ranker.rate(play(ranker.variant(), position, move.turn)).category);
  return move;
}

std::string grade_in_words(Category before, const Judgement& judgement) {
  const std::string plies = fmt::format("{} {}", judgement.plies_lost, judgement.plies_lost == 1 ? "ply" : "plies");
  const bool was_winning = half_points_of(before).most == 2;
  const std::string_view stake = was_winning ? "win" : "draw";
  switch (judgement.grade) {
    case Grade::best:
      return "Best";
    case Grade::keeps:
      return was_winning ? "Keeps the win" : "Still loses";
    case Grade::slower:
      return "Slower by " + plies;
    case Grade::sooner:
      return fmt::format("Loses {} sooner", plies);
    case Grade::uncertain:
      if (judgement.left == Category::unknown) return "The table that this leads to is missing";
      return fmt::format("{} throw away a {} under the 50-move rule (a dtz table would tell)",
                         judgement.plies_lost == 0 ? "May"
                         : was_winning             ? fmt::format("Slower by {}, and may", plies)
                                                   : fmt::format("Loses {} sooner, and may", plies),
                         stake);
    case Grade::thrown:
      break;
  }
  if (!was_winning || before == Category::maybe_win) return "Throws away the draw, and loses";
  if (judgement.left == Category::cursed_win) return "Throws away the win: the 50-move rule now makes it a draw";
  return judgement.left == Category::loss         ? "Throws away the win, and loses"
         : judgement.left == Category::maybe_loss ? "Throws away the win, and may lose"
                                                  : "Throws away the win, for a draw";
}

}  // namespace

std::string_view name_of(Grade grade) {
  constexpr std::array<std::string_view, 6> names{"best", "keeps", "slower", "sooner", "uncertain", "thrown"};
  return names[static_cast<std::size_t>(grade)];
}

std::optional<Assessment> assess(const Ranker& ranker, const Position& position) {
  Assessment known{ranker.rate(position), std::nullopt};
  if (known.rating.category == Category::unknown) return std::nullopt;
  known.best = ranker.best(position);
  if (known.best && known.best->category == Category::unknown) known.best.reset();
  return known;
}

Score score_at_hand(const Rating& rating) {
  return rating.dtm ? *rating.dtm : rating.dtc ? *rating.dtc : rating.dtz ? *rating.dtz : rating.wdl.value();
}

Judgement judge(const Ranker& ranker, const Position& position, const Assessment& known, const Turn& played) {
  const RankedMove move = settled(ranker, position, ranker.rate(position, played));
  Judgement judgement{grade_of(known, move), Fault::none, 0, move.category, std::nullopt};
  if (judgement.grade <= Grade::keeps || move.category == Category::unknown) return judgement;
  judgement.plies_lost = plies_lost_by(known, move).value_or(0);
  judgement.fault = Fault::piece;
  if (known.best) judgement.better = known.best->turn;

  const std::vector<RankedMove> squares = ranker.rate_duck_squares(position, played.move);
  const auto mended =
      std::ranges::min_element(squares, [](const RankedMove& a, const RankedMove& b) { return ranks_before(a, b); });
  if (mended != squares.end() && grade_of(known, settled(ranker, position, *mended)) < judgement.grade) {
    judgement.fault = Fault::duck;
    judgement.better = mended->turn;
  }
  return judgement;
}

std::string judgement_in_words(const Variant& variant, const Position& position, const Assessment& known,
                               const Judgement& judgement) {
  std::string words = grade_in_words(known.rating.category, judgement) + '.';
  if (variant.has_duck() && judgement.fault != Fault::none)
    words += judgement.fault == Fault::duck ? " The Duck is at fault." : " The piece is at fault.";
  if (judgement.better) words += fmt::format(" Better was {}.", to_san(variant, position, *judgement.better));
  return words;
}

}  // namespace ducktb
