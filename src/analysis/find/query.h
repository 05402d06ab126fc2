#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "table/material.h"
#include "table/score.h"

namespace ducktb {

// A man of this kind and colour stands on one of these squares.
struct ManOnSquares {
  char kind = 0;
  Color color = white;
  Bitboard squares = 0;

  // Takes "Ke1", and "p=a7,h,2,c3-f6": a FEN letter, then squares, files, ranks and boxes. Throws InputError.
  static ManOnSquares parse(std::string_view text);
};

struct PliesRange {
  int least = 0;
  int most = Score::max_plies;

  // Takes "10-20", "10", "10-" and "-20". Throws InputError.
  static PliesRange parse(std::string_view text);
};

// What a position has to meet: all that is set. docs/research.md defines each filter.
struct Query {
  Material material;  // White is the side that it names first, whichever way round the file holds them
  std::optional<Color> side;
  bool wins = true;  // these three by `score`, for the side to move
  bool draws = true;
  bool losses = true;
  std::optional<PliesRange> plies;  // leaves the draws out
  std::vector<ManOnSquares> men;
  bool duck_decides = false;  // `score` and `second` differ in result

  // These take a search.
  bool zugzwang = false;
  bool only_move = false;  // one piece move keeps the result
  bool only_duck = false;  // each piece move that keeps the result does so with one Duck square
  bool quiet = false;

  bool accepts(Score score) const {
    if (score.is_draw()) return draws && !plies;
    if (plies && (score.plies() < plies->least || score.plies() > plies->most)) return false;
    return score.is_win() ? wins : score.is_loss() && losses;
  }
  bool needs_search() const { return zugzwang || only_move || only_duck || quiet; }
  // The first of `men` that the material lacks, or null.
  const ManOnSquares* absent_man() const;
  // Throws InputError if it asks what such a table cannot hold.
  void check(const Variant& variant, Metric metric) const;
};

}  // namespace ducktb
