#include "web/start_position.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "analysis/find/find.h"
#include "base/error.h"
#include "chess/fen.h"
#include "probe/best_moves.h"

namespace ducktb::web {
namespace {

// Empty if the dice gave no position that can be played from.
std::optional<Position> scatter(const Variant& variant, const Material& material, Color to_move,
                                std::mt19937_64& random) {
  std::array<Square, 64> squares{};
  std::iota(squares.begin(), squares.end(), 0);
  std::ranges::shuffle(squares, random);
  Position position;
  position.to_move = to_move;
  for (const Color color : {white, black})
    for (const char kind : material.side(color)) position.add(kind, color, squares[position.size]);
  if (variant.has_duck()) position.duck = squares.back();
  try {
    check_position(variant, position);
  } catch (const InputError&) {
    return std::nullopt;
  }
  if (game_end(variant, position) != GameEnd::none) return std::nullopt;
  return position;
}

}  // namespace

Position random_start(const Tablebase& tables, const Material& material, std::uint64_t seed) {
  constexpr int most_tries = 2000;
  const TableInfo& info = tables.table(material).info();
  const Color winner = info.statistics[white].wins == 0 && info.statistics[black].wins > 0 ? black : white;
  const int long_enough = info.statistics[winner].longest_win / 2;
  std::mt19937_64 random(seed);
  std::optional<Position> best;
  int best_merit = -2;
  for (int tries = 0; !best || (tries < most_tries && best_merit < long_enough); ++tries) {
    const std::optional<Position> position = scatter(tables.variant(), info.material, winner, random);
    if (!position) continue;
    const Score score = value_of(tables, *position);
    const int merit = score.is_loss() ? -1 : score.plies();
    if (merit <= best_merit) continue;
    best = position;
    best_merit = merit;
  }
  return *best;
}

Position longest_start(const Tablebase& tables, const Material& material) {
  const Statistics& statistics = tables.table(material).info().statistics;
  const SideStatistics& side = *std::ranges::max_element(statistics, {}, &SideStatistics::longest_win);
  if (side.longest_win_fen.empty())
    throw InputError("nobody ever wins " + material.name() + ": it has no longest mate");
  return parse_fen(tables.variant(), side.longest_win_fen);
}

std::optional<Position> puzzle_start(const TablesAtHand& tables, const Material& material, PuzzleKind kind,
                                     std::uint64_t seed) {
  Query query;
  query.material = material;
  query.losses = false;
  query.quiet = true;
  query.only_move = kind == PuzzleKind::only_move;
  query.only_duck = kind == PuzzleKind::only_duck;
  std::vector<Position> found;
  sample_list(tables.dtm, query, {.size = 16, .seed = seed, .most_entries = 400'000}, [&](auto some) {
    for (const auto& match : some) found.push_back(match.position);
  });
  // The search goes by depth to mate. Where the 50-move rule has a say, its one move may be none, or one of many.
  std::erase_if(found, [&](const Position& position) {
    const Category category = tables.ranker.rate(position).category;
    const bool has_no_choice = kind == PuzzleKind::only_move && legal_moves(tables.variant(), position).size() == 1;
    return has_no_choice || (category != Category::win && category != Category::draw);
  });
  if (found.empty()) return std::nullopt;
  return found[seed % found.size()];
}

}  // namespace ducktb::web
