#include "kernels/runs/move_runs.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

namespace ducktb {
namespace {

constexpr Entry without_a_king = Entry::uniform(Score::loss(0));

// Twice over, so that each rotation is one copy.
template <class Item>
class Rotations {
 public:
  explicit Rotations(const std::array<Item, 64>& items) {
    std::memcpy(twice_.data(), items.data(), sizeof items);
    std::memcpy(twice_.data() + 64, items.data(), sizeof items);
  }
  void copy(int by, std::array<Item, 64>& rotated) const { std::memcpy(rotated.data(), &twice_[by], sizeof rotated); }

 private:
  std::array<Item, 128> twice_;
};

}  // namespace

MoveRuns::MoveRuns(const Variant& variant, Metric metric, const ChunkSource& source, const Position& example)
    : variant_(variant), targets_(variant, metric, source), lane_man_(example.size - 1) {
  for (const Man& man : example.men())
    enemy_kings_ += static_cast<int>(man.kind == 'K' && man.color != example.to_move);
  const Man& man = example.slots[lane_man_];
  if (man.color != example.to_move) return;
  std::map<std::pair<int, int>, LaneStep> by_ray_and_hops;
  for (Square from = 0; from < 64; ++from) {
    for (const Step& step : variant.pieces[man.kind].steps_from(man.color, from)) {
      LaneStep& same = by_ray_and_hops[{step.ray, step.hops}];
      same = {same.origins | bit(from), (step.to - from) & 63, std::rotr(step.path, from), step.mode};
    }
  }
  for (const auto& [key, step] : by_ray_and_hops) lane_steps_.push_back(step);
}

std::span<MoveRun> MoveRuns::list(const Position& position) {
  if (!std::ranges::equal(position.men().first(lane_man_ - 1), std::span(position_.slots).first(lane_man_ - 1))) {
    captures_.clear();
    capture_of_.fill({});
  }
  position_ = position;
  size_ = taken_ = own_ = 0;
  attacked_.fill(0);
  const std::span<const Man> others = position.men().first(lane_man_);
  for (const Man& man : others) {
    taken_ |= bit(man.square);
    if (man.color == position.to_move) own_ |= bit(man.square);
  }
  for (int mover = 0; mover < lane_man_; ++mover) {
    const Man& man = others[mover];
    if (man.color != position.to_move) continue;
    for (const Step& step : variant_.pieces[man.kind].steps_from(man.color, man.square))
      if (((step.path & taken_) | (bit(step.to) & own_)) == 0) add_step(mover, step);
  }
  if (!lane_steps_.empty()) add_lane_steps();
  return {moves_.data(), size_};
}

Bitboard MoveRuns::checks() const {
  Bitboard lanes = all_squares;
  for (int man = 0; man < position_.size; ++man)
    if (position_.slots[man].kind == 'K' && position_.slots[man].color != position_.to_move) lanes &= attacked_[man];
  return lanes;
}

inline MoveRun& MoveRuns::append(Bitboard lanes, Bitboard blockers, bool of_lane_man) {
  if (size_ == moves_.size()) moves_.emplace_back();
  MoveRun& move = moves_[size_++];
  move.lanes = lanes;
  move.blockers = blockers;
  move.of_lane_man = of_lane_man;
  return move;
}

// Also notes that the victim is attacked.
inline bool MoveRuns::takes_last_king(int victim, Bitboard lanes) {
  attacked_[victim] |= lanes;
  return position_.slots[victim].kind == 'K' && enemy_kings_ == 1;
}

inline Entry MoveRuns::lane_man_taken(const IndexedMove& move) {
  if (takes_last_king(lane_man_, bit(move.to))) return without_a_king;
  if (move.promotion != 0) return targets_.entry(move);
  const int line_man = lane_man_ - 1;
  const bool by_line_man = move.mover == line_man;
  std::uint16_t& place = capture_of_[move.mover][by_line_man ? 0 : move.to];
  if (place == 0) {
    Bitboard lanes = all_squares;
    for (int man = 0; man < line_man; ++man) lanes &= ~bit(man == move.mover ? move.to : position_.slots[man].square);
    targets_.read_run(move, line_man, lanes, captures_.emplace_back());
    place = static_cast<std::uint16_t>(captures_.size());
  }
  return captures_[place - 1][by_line_man ? move.to : position_.slots[line_man].square];
}

void MoveRuns::add_step(int mover, const Step& step) {
  const bool capture = contains(taken_, step.to);
  const Bitboard lanes = allows(step.mode, capture) ? ~(taken_ | step.path | bit(step.to)) : 0;
  const bool takes_lane_man =
      !capture && allows(step.mode, true) && position_.slots[lane_man_].color != position_.to_move;
  if (lanes == 0 && !takes_lane_man) return;

  IndexedMove move{mover, step.to, capture ? position_.index_at(step.to) : IndexedMove::nobody};
  const Man& man = position_.slots[mover];
  if (!is_pawn(man.kind) || relative_rank(man.color, step.to) < 7) return add_move(move, step, lanes, takes_lane_man);
  const int kings = static_cast<int>(std::ranges::count(position_.men(), 'K', &Man::kind)) - enemy_kings_;
  for (const char kind : variant_.promotions(man.kind, kings)) {
    move.promotion = kind;
    add_move(move, step, lanes, takes_lane_man);
  }
}

// A victim's square may count as a blocker, since the Duck cannot be there.
inline void MoveRuns::add_move(IndexedMove move, const Step& step, Bitboard lanes, bool takes_lane_man) {
  MoveRun& run = append(lanes, step.path | bit(step.to), false);
  if (move.victim != IndexedMove::nobody && takes_last_king(move.victim, lanes))
    run.target.fill(without_a_king);
  else if (lanes != 0)
    targets_.read_run(move, lane_man_, lanes, run.target);
  if (!takes_lane_man) return;
  move.victim = lane_man_;
  run.target.set(step.to, lane_man_taken(move));
  run.lanes |= bit(step.to);
}

// All his quiet moves lead into one run: the same men, with the other side to move.
void MoveRuns::add_lane_steps() {
  EntryRun passed{};
  targets_.read_run({lane_man_, 0}, lane_man_, ~taken_, passed);
  const Rotations scores(passed.score);
  const Rotations seconds(passed.second);
  const Rotations squares(passed.square);
  for (const LaneStep& step : lane_steps_) {
    Bitboard open = step.origins & ~taken_;
    for (const Square offset : SquaresOf(step.path)) open &= ~std::rotr(taken_, offset);
    const Bitboard quiet = allows(step.mode, false) ? open & ~std::rotr(taken_, step.delta) : 0;
    const Bitboard captures = allows(step.mode, true) ? open & std::rotr(taken_ & ~own_, step.delta) : 0;
    if ((quiet | captures) == 0) continue;

    EntryRun& target = append(quiet | captures, step.path | bit(step.delta), true).target;
    scores.copy(step.delta, target.score);
    seconds.copy(step.delta, target.second);
    squares.copy(step.delta, target.square);
    for (const Square lane : SquaresOf(captures)) {
      const Square to = (lane + step.delta) & 63;
      const IndexedMove move{lane_man_, to, position_.index_at(to)};
      target.set(lane, takes_last_king(move.victim, bit(lane)) ? without_a_king : targets_.entry(move));
    }
  }
}

}  // namespace ducktb
