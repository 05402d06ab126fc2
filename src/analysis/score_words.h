#pragma once

#include <string>

#include "table/score.h"

namespace ducktb {

// "win in 7", "draw", "illegal". Results have no plies.
inline std::string result_and_plies(Score score, Metric metric) {
  const std::string result(result_name(score));
  const bool has_plies = metric != Metric::wdl && (score.is_win() || score.is_loss());
  return has_plies ? result + " in " + std::to_string(score.plies()) : result;
}

}  // namespace ducktb
