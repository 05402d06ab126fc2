#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "probe/ranker.h"

namespace ducktb {

// What a turn did to the result under the 50-move rule, from good to bad.
enum class Grade : std::uint8_t {
  best,
  keeps,      // the win or loss, and no table of depths to mate says how fast
  slower,     // the win takes longer
  sooner,     // the loss comes sooner
  uncertain,  // a missing table would tell whether it is thrown
  thrown      // a win becomes a draw or a loss, or a draw a loss
};
std::string_view name_of(Grade grade);

// The Duck is at fault if another square for it would have earned a better grade.
enum class Fault : std::uint8_t { none, piece, duck };

struct Judgement {
  Grade grade = Grade::best;
  Fault fault = Fault::none;
  int plies_lost = 0;                 // to mate, while the winner stays the same
  Category left = Category::unknown;  // to the side that moved
  std::optional<Turn> better;         // where the Duck is at fault, with the same piece move
};

// A position that the tables know.
struct Assessment {
  Rating rating;
  std::optional<RankedMove> best;  // empty once the game is over, or if a smaller table is missing
};
std::optional<Assessment> assess(const Ranker& ranker, const Position& position);

// The score of the first metric that has one: dtm, dtc, dtz or wdl.
Score score_at_hand(const Rating& rating);

Judgement judge(const Ranker& ranker, const Position& position, const Assessment& known, const Turn& played);

// "Slower by 4 plies. The Duck is at fault. Better was Kb6,c7."
std::string judgement_in_words(const Variant& variant, const Position& position, const Assessment& known,
                               const Judgement& judgement);

}  // namespace ducktb
