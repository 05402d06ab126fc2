#include "analysis/examples.h"

#include <algorithm>
#include <functional>
#include <set>

#include "analysis/tactics.h"
#include "chess/fen.h"
#include "platform/parallel.h"

namespace ducktb {
namespace {

// Of a larger table, the successors of each candidate have to be inflated anew.
constexpr Index most_entries_cached = Index{1} << 25;

Position with_turn(Position position, Color to_move) {
  position.to_move = to_move;
  return position;
}

// Puts the Duck, if there is one, on the first square where the scores with either side to move fit.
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

// The first of each list, then the second of each, so that examples come from all over the table.
Candidates in_turns(std::vector<const Candidates*> lists, const Survey& survey, std::size_t most) {
  Candidates all{{}, survey.part_read == 1 && std::ranges::all_of(lists, &Candidates::complete)};
  for (std::size_t turn = 0; !lists.empty(); ++turn) {
    std::erase_if(lists, [&](const Candidates* list) { return list->indices.size() == turn; });
    for (const Candidates* list : lists) all.indices.push_back(list->indices[turn]);
  }
  all.complete = all.complete && all.indices.size() <= most;
  all.indices.resize(std::min(most, all.indices.size()));
  return all;
}

// Rounds of growing size end the search early, with the same findings on any number of threads.
FoundPositions examine_candidates(const Layout& layout, const Candidates& candidates, std::size_t wanted,
                                  const std::function<std::optional<FoundPosition>(const Position&)>& examine) {
  FoundPositions found{{}, !candidates.complete};
  std::set<std::string> fens;  // the index holds like pieces in each order
  // One more than is wanted shows that the list is cut short.
  const std::size_t enough = wanted + (found.cut_short ? 0 : 1);
  for (std::size_t first = 0; first < candidates.indices.size() && found.positions.size() < enough;) {
    std::vector<std::optional<FoundPosition>> round(std::min(first / 2 + enough, candidates.indices.size() - first));
    parallel_for(round.size(),
                 [&](std::size_t task) { round[task] = examine(layout.men_at(candidates.indices[first + task])); });
    for (const auto& finding : round)
      if (finding && fens.insert(to_fen(finding->position)).second) found.positions.push_back(*finding);
    first += round.size();
  }
  found.cut_short = found.cut_short || found.positions.size() > wanted;
  found.positions.resize(std::min(wanted, found.positions.size()));
  return found;
}

}  // namespace

FoundPositions find_zugzwangs(const Tablebase& tables, const TableFile& table, const Survey& survey,
                              std::size_t wanted) {
  std::vector<const Candidates*> lists;
  lists.reserve(survey.leads.size());
  for (const Survey::Leads& leads : survey.leads) lists.push_back(&leads.zugzwangs);
  const std::size_t most = table.layout().size() <= most_entries_cached ? SIZE_MAX : 128 + 4 * wanted;
  const Evaluator evaluator = tables.evaluator();
  const auto loses_by_moving = [](Score own, Score other) { return own.is_loss() && other <= Score::draw(); };
  return examine_candidates(table.layout(), in_turns(lists, survey, most), wanted, [&](const Position& position) {
    const auto finding = place_duck(evaluator, position, loses_by_moving);
    return finding ? finding : place_duck(evaluator, with_turn(position, black), loses_by_moving);
  });
}

FoundPositions find_fortresses(const Tablebase& tables, const PromotedResults& results, const TableFile& table,
                               const Survey& survey, const ColourGroups& groups,
                               std::span<const std::optional<Color>> winners, std::size_t wanted) {
  if (std::ranges::none_of(winners, [](std::optional<Color> winner) { return winner.has_value(); })) return {};
  std::vector<const Candidates*> lists;
  for (const Survey::Leads& leads : survey.leads)
    for (std::size_t group = 0; group < winners.size(); ++group)
      if (winners[group]) lists.push_back(&leads.draws[group]);
  const std::size_t most = table.layout().size() <= most_entries_cached ? SIZE_MAX : 8192 + 16 * wanted;
  const Evaluator evaluator = tables.evaluator();

  const auto examine = [&](const Position& position) -> std::optional<FoundPosition> {
    const Color winner = winners[groups.names().empty() ? 0 : groups.group_of(position)].value_or(white);
    for (const Color to_move : {~winner, winner})
      if (!is_quiet(tables.variant(), results.evaluator(), with_turn(position, to_move), Score::draw(), ~winner))
        return std::nullopt;
    return place_duck(evaluator, with_turn(position, winner),
                      [](Score one, Score other) { return one.is_draw() && other.is_draw(); });
  };
  return examine_candidates(table.layout(), in_turns(lists, survey, most), wanted, examine);
}

}  // namespace ducktb
