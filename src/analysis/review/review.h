#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/review/game_reader.h"
#include "analysis/review/judgement.h"
#include "probe/tables_at_hand.h"
#include "table/material.h"

namespace ducktb {

// Each game names its own rules. What this gives must outlive the review.
using ReviewTables = std::function<const TablesAtHand&(Rules)>;

struct ReviewedPosition {
  Position position;
  std::optional<Turn> played;  // empty after the last move
  std::optional<Assessment> known;
  std::optional<Judgement> judgement;  // of the turn played, if the position is known
};

struct WantedTable {
  Material material;  // canonical
  std::size_t ply;    // the first that it would serve
};

struct GameReview {
  std::uint64_t number = 0;
  WrittenGame written;
  const Variant* variant = nullptr;         // null if the game is of some other variant
  std::vector<ReviewedPosition> positions;  // by the plies played, up to any error
  std::string result = "*";
  std::string error;
  std::uint64_t error_line = 0;
  std::string warning;
  std::vector<WantedTable> further_tables;  // that would reach further back, the nearest first
  std::vector<WantedTable> dtz_tables;      // that would settle what the 50-move rule leaves uncertain
};

// A game that cannot be read has an `error`. Only a damaged table throws. `rules` is for a game with no sign of its
// own.
GameReview review_game(WrittenGame written, std::uint64_t number, const ReviewTables& tables, Rules rules);

// The forms of docs/review.md. The TSV has the depths of `metric`.
std::string review_as_text(const GameReview& review);
std::string review_as_tsv(const GameReview& review, Metric metric);
std::string review_as_json(const GameReview& review);
std::string review_as_pgn(const GameReview& review);

}  // namespace ducktb
