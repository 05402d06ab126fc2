#pragma once

#include <string>

#include "table/score.h"

namespace ducktb {

// "win in 7", "draw", "illegal".
inline std::string result_and_plies(Score score) {
  const std::string result(result_name(score));
  return score.is_win() || score.is_loss() ? result + " in " + std::to_string(score.plies()) : result;
}

}  // namespace ducktb
