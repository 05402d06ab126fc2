#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "analysis/report.h"

namespace ducktb {

// One line of an engine's material table. docs/statistics.md derives each field. Arrays are by colour.
struct MaterialEvaluation {
  Material material;
  Verdict verdict;
  std::array<double, 2> won{};  // the share of the quiet positions that this side wins
  std::array<bool, 2> mating_potential{};
  std::array<bool, 2> discount{};
  std::array<double, 2> multiplier{};  // for the score, when this side is ahead
  int balance = 0;                     // centipawns for White, by mobility alone
  int offset = 0;                      // centipawns to add to that
  std::optional<int> trivial_draw_plies;
};

// A line for each material, as it is given. Throws MissingTable or BadTable.
std::vector<MaterialEvaluation> evaluate_materials(const Tablebase& tables, std::span<const Material> materials,
                                                   const ReportOptions& options = {});

// With a header line.
std::string to_delimited(std::span<const MaterialEvaluation> lines, char delimiter);
// An array of objects with the same fields.
std::string to_json(std::span<const MaterialEvaluation> lines);

}  // namespace ducktb
