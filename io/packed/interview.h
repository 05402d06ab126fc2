#pragma once

#include <algorithm>
#include <cstdlib>

#include "io/packed/features.h"
#include "io/packed/neighbours.h"
#include "io/packed/scenery.h"
#include "io/packed/truths.h"

namespace ducktb::packed {

// Finds out entries by questions of yes or no. Coding, decoding and training all run this one text. A Respondent has
//   begin_row()                     forgets all features
//   begin_entry()                   forgets all but those that came by tell_of_row()
//   tell_of_row(f), tell(f...)      adds features that hold for the rest of the row, or of the entry
//   ask(question, truth, f...)      gives the answer, with features for this question alone
//   ask_with_men(question, truth, men, feature_of_man, f...)
// A decoder ignores `truth`. Whatever the answers, the questions end.
template <class Respondent>
class Interview {
 public:
  Interview(Respondent& respondent, const Scene& scene, const Distances& distances, bool duck)
      : respondent_(respondent), scene_(scene), last_(scene.men - 1), duck_(duck) {
    for (int neighbour = 0; neighbour < neighbour_count; ++neighbour) {
      const int distance = distances[neighbour];
      offsets_[neighbour] = -distance;
      shifts_[neighbour] = static_cast<std::int16_t>((distance + (distance + 32) / 64) % 64);
    }
    for (int man = 0; man < last_; ++man) place(man, scene.squares[man]);
  }

  // Fills the 64 cells from `cell` on.
  void run(Cell* cell, const Truths& truths) {
    respondent_.begin_row();
    for (int man = 0; man < last_; ++man) {
      respondent_.tell_of_row(feature(group::man_square + man, scene_.squares[man]));
      respondent_.tell_of_row(between(group::man_to_row, man, scene_.squares[last_ - 1]));
    }
    const Bitboard coded = scene_.coded();
    for (lane_ = 0; lane_ < 64; ++lane_, ++cell) {
      if (contains(coded, lane_)) {
        place(last_, lane_);
        cell->assign(find_cell(Neighbours(cell, offsets_), truths[lane_]));
      } else {
        cell->stand_in_for(cell[offsets_[0]]);
      }
    }
  }

 private:
  static constexpr unsigned most_steps = 8;
  static constexpr int most_far_bits = 14;

  static int first_of(Mask open, Mask preferred) { return __builtin_ctz((open & preferred) | open << 8) & 7; }

  void place(int man, Square square) { origins_[man] = feature(man, no_difference - spread(square)); }
  Feature between(int groups, int man, Square square) const { return feature(groups, origins_[man] + spread(square)); }

  Cell find_cell(const Neighbours& near, Entry truth) {
    const std::uint8_t attacked = scene_.attacked[lane_];
    const Bitboard shields = scene_.shields(lane_);
    const bool one_shield = !more_than_one(shields);
    const Mask alike = near.attacked.equal(attacked);
    respondent_.begin_entry();
    for (int man = 0; man < last_; ++man) respondent_.tell(between(group::man_to_lane, man, lane_));
    respondent_.tell(feature(group::man_square + last_, lane_),
                     feature(group::attacked, attacked + (one_shield ? 128 : 0)), feature(group::alike, alike));
    const Score score = find_score(near, alike, truth.score);
    const Cell plain{score, score, no_square, attacked};
    if (!duck_ || (one_shield && score == Score::win(1))) return plain;
    if (one_shield) return {score, Score::win(1), static_cast<std::int16_t>(lowest(shields)), attacked};

    const Mask same_score = near.score.equal(score);
    const Mask excepted = near.square.equal(no_square) ^ all_neighbours;
    respondent_.tell(feature(group::same_score, same_score), feature(group::own_score, byte_of(score)));
    if (!respondent_.ask(Question::exception, truth.has_exception(), feature(group::excepted, excepted),
                         feature(group::own_score_above, near.score.above(score)),
                         feature(group::own_score_as_second, near.second.equal(score))))
      return plain;
    const auto square = static_cast<std::int16_t>(find_square(near, excepted, same_score, shields, truth.square));
    return {score, find_second(near, score, near.square.equal(square), truth.second), square, attacked};
  }

  Score find_score(const Neighbours& near, Mask alike, Score truth) {
    for (Mask open = all_neighbours; open != 0;) {
      const Score guess = near.score[first_of(open, alike)];
      const Mask holders = near.score.equal(guess);
      if (respondent_.ask(Question::score, guess == truth, feature(group::score_holders, holders),
                          feature(group::score_open, open), feature(group::score_above, near.score.above(guess)),
                          feature(group::score_guess, byte_of(guess)),
                          feature(group::score_as_second, near.second.equal(guess))))
        return guess;
      open &= ~holders;
    }
    return spell({near.score, near.second, alike, Score::loss(0), false}, truth);
  }

  // The neighbours' squares are tried, and then those squares moved along with the men.
  Square find_square(const Neighbours& near, Mask excepted, Mask same_score, Bitboard allowed, Square truth) {
    const Field<std::int16_t> moved((near.square.lanes() + shifts_) & 63);
    for (Mask open = excepted, open_moved = excepted; (open | open_moved) != 0;) {
      const std::int16_t guess =
          open != 0 ? near.square[first_of(open, same_score)] : moved[first_of(open_moved, same_score)];
      const Mask holders = near.square.equal(guess);
      const Mask followers = moved.equal(guess) & excepted;
      const auto from_man = [&](int man) { return between(group::man_to_guess, man, guess); };
      if (contains(allowed, guess) &&
          respondent_.ask_with_men(Question::square, guess == truth, scene_.men, from_man,
                                   feature(group::square_holders, holders), feature(group::square_open, open),
                                   feature(group::square_followers, followers)))
        return guess;
      allowed &= ~bit(guess);
      open &= ~holders;
      open_moved &= ~followers;
    }
    return spell_square(allowed, truth);
  }

  Square spell_square(Bitboard allowed, Square truth) {
    Square found = 0;
    for (int level = 5; level >= 0; --level) {
      const int half = 1 << level;
      const Square middle = found + half;
      const Bitboard lower = (bit(half) - 1) << found;
      if ((allowed & lower << half) == 0) continue;
      if ((allowed & lower) == 0 || ask_upper_half(level, middle, truth >= middle)) found = middle;
    }
    return found;
  }

  bool ask_upper_half(int level, Square middle, bool truth) {
    const auto from_man = [&](int man) {
      if (level < 3) return between(group::man_to_file + level * group::men, man, middle);
      // The ranks between them, with the level in place of the files.
      return (between(group::man_to_rank, man, middle) & ~Feature{15}) + level;
    };
    return respondent_.ask_with_men(Question::square_bit, truth, scene_.men, from_man,
                                    feature(group::square_middle, middle));
  }

  Score find_second(const Neighbours& near, Score score, Mask same_square, Score truth) {
    respondent_.tell(feature(group::same_square, same_square));
    for (Mask open = near.second.above(score); open != 0;) {
      const Score guess = near.second[first_of(open, same_square)];
      const Mask holders = near.second.equal(guess);
      const unsigned gap = std::min(255, rank_of_score(guess) - rank_of_score(score));
      if (respondent_.ask(Question::second, guess == truth, feature(group::second_holders, holders),
                          feature(group::second_open, open), feature(group::second_as_score, near.score.equal(guess)),
                          feature(group::second_gap, gap)))
        return guess;
      open &= ~holders;
    }
    return spell({near.second, near.score, same_square, score, true}, truth);
  }

  // What is known of a score that no neighbour holds.
  struct Unheld {
    Field<Score> held;   // the neighbours' scores of this kind
    Field<Score> other;  // and of the other
    Mask preferred;
    Score floor;  // a second score is better than this
    bool is_second;

    Feature fact(int group, std::size_t byte) const {
      return feature(group + (is_second ? group::for_second : 0), byte);
    }
  };

  // Asks for its result, for the parity of its plies, and on which side they lie of a score with that result.
  Score spell(const Unheld& known, Score truth) {
    const Mask wins = known.held.above(Score::draw());
    const Mask draws = known.held.equal(Score::draw());
    const auto ask = [&](unsigned stage, Score origin, bool yes) {
      return respondent_.ask(known.is_second ? Question::second_kind : Question::score_kind, yes,
                             known.fact(group::kind_stage, stage), known.fact(group::kind_wins, wins),
                             known.fact(group::kind_origin, byte_of(origin)));
    };
    if (known.floor.is_loss() && draws == 0 && ask(0, known.floor, truth.is_draw())) return Score::draw();
    const bool loss = known.floor.is_loss() && ask(1, known.floor, truth.is_loss());
    const int sign = loss ? -1 : 1;

    const Mask kin = loss ? all_neighbours ^ wins ^ draws : wins;
    const bool from_floor = known.is_second && (loss || known.floor.is_win());
    const Score origin = from_floor ? known.floor
                         : kin != 0 ? known.held[first_of(kin, known.preferred)]
                                    : Score::of(sign, 0);
    const unsigned state = (from_floor ? 4 : kin != 0 ? 2 : 0) + (loss ? 1 : 0);
    const bool odd = ask(8 + 8 * (origin.plies() % 2) + state, origin, truth.plies() % 2 != 0);
    const int plies = origin.plies() / 2 * 2 + (odd ? 1 : 0);
    if (from_floor) return walk(known, 2 * state + (loss ? 1 : 0), sign, plies, truth);
    const bool longer = kin == 0 || ask(24 + state, origin, truth.plies() >= plies);
    return walk(known, 2 * state + (longer ? 1 : 0), sign, longer ? plies : plies - 2, truth);
  }

  // Tries scores two plies apart, which rise if the course is odd. After a few it asks how many more steps are due.
  Score walk(const Unheld& known, unsigned course, int sign, int plies, Score truth) {
    const int stride = course % 2 != 0 ? 2 : -2;
    for (unsigned step = 0; step < most_steps && plies >= 0 && plies <= Score::max_plies; plies += stride) {
      const Score guess = Score::of(sign, plies);
      if (known.held.equal(guess) != 0 || (known.is_second && guess <= known.floor)) continue;
      if (respondent_.ask(known.is_second ? Question::second_step : Question::score_step, guess == truth,
                          known.fact(group::step_stage, 16 * course + step++),
                          known.fact(group::step_guess, byte_of(guess)),
                          known.fact(group::step_above, known.held.above(guess)),
                          known.fact(group::step_in_other, known.other.equal(guess))))
        return guess;
    }
    const auto score_at = [sign](int any) { return Score::of(sign, std::clamp(any, 0, Score::max_plies)); };
    const int steps = spell_number(course, score_at(plies), std::abs(truth.plies() - plies) / 2 + 1) - 1;
    return score_at(plies + stride * steps);
  }

  // Its length in bits, then the bits below its leading one.
  int spell_number(unsigned course, Score origin, int truth) {
    const Feature place = feature(group::far_origin, byte_of(origin));
    int bits = 0;
    while (bits < most_far_bits && respondent_.ask(Question::far, truth >> (bits + 1) != 0,
                                                   feature(group::far_length, 16 * course + bits), place))
      ++bits;
    int number = 1;
    for (int level = bits - 1; level >= 0; --level) {
      const Feature stage = feature(group::far_bit, 128 * (course % 2) + 8 * bits + (number < 8 ? number : 0));
      number = 2 * number + (respondent_.ask(Question::far, (truth >> level & 1) != 0, stage, place) ? 1 : 0);
    }
    return number;
  }

  Respondent& respondent_;
  const Scene& scene_;
  int last_;
  bool duck_;
  std::array<std::ptrdiff_t, neighbour_count> offsets_{};
  Lanes shifts_{};
  Square lane_ = 0;
  std::array<Feature, max_table_men> origins_{};  // what between() adds to a square, for each man
};

}  // namespace ducktb::packed
