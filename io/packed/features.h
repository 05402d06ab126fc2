#pragma once

#include <bit>
#include <cstdint>

#include "table/material.h"
#include "table/score.h"

// What the model is asked, and what it is told. The numbers are part of the format: docs/packed-format.md.

namespace ducktb::packed {

enum class Question : std::uint8_t {
  score,
  exception,
  square,
  square_bit,
  second,
  score_kind,
  score_step,
  second_kind,
  second_step,
  far,
  count
};

namespace group {

constexpr int men = 7;  // a group for each man takes this many numbers
static_assert(men >= max_table_men);

enum Group : std::uint8_t {
  output,
  bias,
  // The position
  man_square,
  man_to_row = man_square + men,
  man_to_lane = man_to_row + men,
  attacked = man_to_lane + men,
  alike,
  // Is it this score?
  score_holders,
  score_open,
  score_above,
  score_guess,
  score_as_second,
  // Is there an exception?
  same_score,
  own_score,
  excepted,
  own_score_above,
  own_score_as_second,
  // Is it this square?
  square_holders,
  square_open,
  square_followers,
  man_to_guess,
  // Which square, bit by bit?
  square_middle = man_to_guess + men,
  man_to_rank,
  man_to_file = man_to_rank + men,
  // Is it this second score?
  same_square = man_to_file + 3 * men,
  second_holders,
  second_open,
  second_as_score,
  second_gap,
  // Which score, spelled out? The first seven come again for the second score.
  kind_stage,
  kind_wins,
  kind_origin,
  step_stage,
  step_guess,
  step_above,
  step_in_other,
  far_length = step_in_other + 8,
  far_bit,
  far_origin,
  count
};

constexpr int for_second = step_in_other + 1 - kind_stage;

}  // namespace group

// A fact: its group, and a byte.
using Feature = std::size_t;
// More than 256, or the commonest bytes of all groups would contend for the same few cache lines.
constexpr Feature group_stride = 272;
constexpr Feature feature_count = group::count * group_stride;

constexpr Feature feature(int group, std::size_t byte) { return group * group_stride + byte; }
constexpr Feature feature(group::Group group, Question question) {
  return feature(group, static_cast<unsigned>(question));
}

// With ranks 16 apart, the difference of two squares tells the files and ranks between them.
constexpr std::size_t spread(Square square) { return static_cast<unsigned>(square + (square & 56)); }
constexpr std::size_t no_difference = 119;

// Scores as numbers, which order them and are two apart for each move.
constexpr int rank_of_score(Score score) { return std::bit_cast<std::int16_t>(score); }
static_assert(rank_of_score(Score::win(1)) == 31999 && rank_of_score(Score::loss(2)) == -31998 &&
              rank_of_score(Score::draw()) == 0);
constexpr std::size_t byte_of(Score score) { return static_cast<std::uint8_t>(rank_of_score(score)); }

}  // namespace ducktb::packed
