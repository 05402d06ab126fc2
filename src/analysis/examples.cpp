#include "analysis/examples.h"

#include <algorithm>

#include "analysis/local_source.h"
#include "analysis/tactics.h"
#include "platform/parallel.h"

namespace ducktb {
namespace {

// Bounds the time spent on a table that has many candidates and no example.
constexpr std::size_t most_examined = 1 << 17;

constexpr bool both_would_pass(Score one, Score other) {
  return (one.is_loss() && other <= Score::draw()) || (other.is_loss() && one <= Score::draw());
}

Position with_turn(Position position, Color to_move) {
  position.to_move = to_move;
  return position;
}

// Puts the Duck, if there is one, on the first square where the scores of `position` and its twin fit.
template <class Fits>
std::optional<FoundPosition> place_duck(const Evaluator& evaluator, Position position, Fits fits) {
  const Merge own = evaluator.merge(position);
  const Merge other = evaluator.merge(with_turn(position, ~position.to_move));
  for (Square duck = 0; duck <= no_square; ++duck) {
    const bool allowed = duck == no_square ? own.empty() == 0 : contains(own.empty(), duck);
    if (!allowed || !fits(own.at(duck), other.at(duck))) continue;
    position.duck = duck;
    return FoundPosition{position, own.at(duck), other.at(duck)};
  }
  return std::nullopt;
}

}  // namespace

template <class Promising>
std::optional<FoundPosition> ExampleFinder::find_in(Index chunk, Promising promising, const Examine& examine) const {
  const Layout& layout = table_.layout();
  const auto whites = tables_.chunk(table_, chunk);
  const auto blacks = tables_.chunk(table_, chunk + layout.chunks() / 2);
  const LocalSource source(tables_, 64);
  std::size_t allowance = most_examined / chunks_.size();
  for (Index place = 0; place < layout.chunk_entries() && allowance > 0; ++place) {
    // An odd stride meets every offset, and keeps the examples from crowding into the corner a1.
    const Index offset = (place + chunk + 1) * 20251 & (layout.chunk_entries() - 1);
    if (!promising((*whites)[offset].score, (*blacks)[offset].score)) continue;
    const std::optional<Position> position = layout.position_at(chunk << layout.chunk_bits() | offset);
    if (!position) continue;
    --allowance;
    if (auto finding = examine(source.evaluator(), *position)) return finding;
  }
  return std::nullopt;
}

template <class Promising>
std::vector<FoundPosition> ExampleFinder::find(Promising promising, const Examine& examine) const {
  std::vector<FoundPosition> findings;
  // Rounds of growing size end the search early, whatever the number of threads, with the same findings.
  for (std::size_t first = 0; first < chunks_.size() && findings.size() < wanted_;) {
    std::vector<std::optional<FoundPosition>> round(std::min(first / 2 + wanted_, chunks_.size() - first));
    parallel_for(round.size(),
                 [&](std::size_t task) { round[task] = find_in(chunks_[first + task], promising, examine); });
    for (const auto& finding : round)
      if (finding && findings.size() < wanted_) findings.push_back(*finding);
    first += round.size();
  }
  return findings;
}

std::vector<FoundPosition> ExampleFinder::zugzwangs() const {
  const auto loses_by_moving = [](Score own, Score other) { return own.is_loss() && other <= Score::draw(); };
  return find([](Score one, Score other) { return both_would_pass(one, other); },
              [&](const Evaluator& evaluator, const Position& position) {
                const auto finding = place_duck(evaluator, position, loses_by_moving);
                return finding ? finding : place_duck(evaluator, with_turn(position, black), loses_by_moving);
              });
}

std::vector<FoundPosition> ExampleFinder::fortresses(
    const std::function<std::optional<Color>(const Position&)>& winner_of) const {
  const auto both_drawn = [](Score one, Score other) { return one.is_draw() && other.is_draw(); };
  return find(both_drawn, [&](const Evaluator& evaluator, const Position& position) -> std::optional<FoundPosition> {
    const std::optional<Color> winner = winner_of(position);
    if (!winner) return std::nullopt;
    for (const Color to_move : {~*winner, *winner})
      if (!is_quiet(tables_.variant(), evaluator, with_turn(position, to_move), Score::draw(), ~*winner))
        return std::nullopt;
    return place_duck(evaluator, with_turn(position, *winner), both_drawn);
  });
}

}  // namespace ducktb
