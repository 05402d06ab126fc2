#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "engine/settings.h"
#include "probe/live_tables.h"

namespace ducktb {

// What the tables say about a game's position, under the 50-move rule.
struct Advice {
  Ranker ranker;
  Metric metric;  // whose depths are told
  Ranking ranking;

  // The turn, and the start of best play after it.
  std::vector<Turn> variation(Game game, const RankedMove& first) const;
  // Signed moves to mate, never 0. Empty unless the game is sure to end so soon.
  std::optional<int> mate_in(const Position& position, const RankedMove& move) const;
  // For a move that has no mate_in. A sure win is far above any material, and higher the nearer it is.
  int centipawns(const RankedMove& move) const;
  // 0 if there is no win or loss, or its depth is not known.
  int plies(const RankedMove& move) const;
};

// Chooses the tables to play by, and builds small ones that are missing.
class Advisor {
 public:
  static constexpr int most_men_to_build = 4;

  // `note` is told of builds and of the 50-move rule, by one thread at a time.
  Advisor(EngineSettings settings, LineSink note);

  // With the custom pieces that the tables have now, under either rule set.
  Variant variant(Rules rules) const;
  // Lets the game's custom pieces move as they now do. Throws InputError if one is no longer known.
  void update_pieces(Game& game) const;

  // Throws Error, with the reason, for a position outside the tables. With `every_move`, the results of the worse
  // moves matter too.
  Advice advise(Game& game, bool every_move);

 private:
  const TablesAtHand& tables_for(const Game& game) const;
  bool may_build(const Position& position) const;
  void build(const Game& game, Metric metric);
  Advice advise_by(const Game& game, Metric metric);
  Advice advise_by_any_table(const Game& game);

  EngineSettings settings_;
  LineSink note_;
  LiveTables tables_;
};

}  // namespace ducktb
