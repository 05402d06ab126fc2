#pragma once

#include <map>
#include <memory>
#include <vector>

#include "engine/game.h"
#include "engine/settings.h"
#include "probe/best_moves.h"

namespace ducktb {

// What the tables say about a game's position.
struct Advice {
  const Tablebase* tables;  // those that the scores come from
  Score score;
  std::vector<RatedTurn> turns;  // best first; none when the game is over

  // The turn, and the start of best play after it.
  std::vector<Turn> variation(const Position& position, const RatedTurn& first) const;
  // Signed moves to mate, never 0. Empty for a draw, and where the tables do not count to mate.
  std::optional<int> mate_in(Score of_turn) const;
  // For a score that has no mate_in: far above any material, and higher the nearer the win.
  static int centipawns(Score of_turn);
};

// Chooses the tables to play by, and builds small ones that are missing.
class Advisor {
 public:
  static constexpr int most_men_to_build = 4;

  // `note` is told of builds and of the 50-move rule, by one thread at a time.
  Advisor(EngineSettings settings, LineSink note) : settings_(std::move(settings)), note_(std::move(note)) {}

  // Throws Error, with the reason, for a position outside the tables.
  Advice advise(const Game& game);

 private:
  const Tablebase& tables(Rules rules, Metric metric);
  Advice advise_by_any_table(Rules rules, const Position& position);
  void build(Rules rules, const Material& material);
  Advice heed_fifty_moves(Advice fastest, const Position& position);

  EngineSettings settings_;
  LineSink note_;
  std::map<std::pair<Rules, Metric>, std::unique_ptr<Tablebase>> tables_;
};

}  // namespace ducktb
