#include "kernels/runs/move_targets.h"

#include <algorithm>
#include <cstdlib>

#include "kernels/runs/chunk_merge.h"

namespace ducktb {
namespace {

Move unindexed(const Position& position, const IndexedMove& move) {
  const Man& mover = position.slots[move.mover];
  Move played{};
  played.from = mover.square;
  played.to = static_cast<std::uint8_t>(move.to);
  played.promotion = move.promotion;
  played.capture = move.victim != IndexedMove::nobody;
  played.pawn_move = is_pawn(mover.kind);
  played.double_step = played.pawn_move && std::abs(rank_of(played.to) - rank_of(played.from)) == 2;
  return played;
}

// The victim keeps its place, since a route's binding passes over it.
Position with_mover_moved(Position position, const IndexedMove& move) {
  position.slots[move.mover].square = static_cast<std::uint8_t>(move.to);
  return position;
}

}  // namespace

MoveTargets::Route MoveTargets::find_route(const Position& position, const IndexedMove& move) const {
  const Move played = unindexed(position, move);
  Position after = with_mover_moved(position, move);
  after.to_move = ~position.to_move;
  if (move.promotion != 0) after.slots[move.mover].kind = move.promotion;
  if (played.capture) after.remove(move.victim);

  Route route;
  route.layout = &source_.layout_of(Material::of(after));
  route.binding = route.layout->bind(after);
  for (std::uint8_t& man : route.binding.man_of_axis)
    if (played.capture && man >= move.victim) ++man;
  route.resets = resets_count(metric_, played);
  route.gives_en_passant =
      played.double_step && can_take_en_passant(variant_, after, (played.from + played.to) / 2, played.to);
  route.has_runs = route.binding.man_of_axis[after.size - 1] == position.size - 1 && has_lane_man(*route.layout);
  return route;
}

inline MoveTargets::Route& MoveTargets::route_of(const Position& position, const IndexedMove& move) {
  const int pawn_step = is_pawn(position.slots[move.mover].kind) ? (move.mover + 1) << 6 | move.to : 0;
  const int key = (pawn_step << 8 | move.promotion) << 4 | (move.victim + 1);
  if (const auto known = std::ranges::find(routes_, key, &Route::key); known != routes_.end()) return *known;
  Route& route = routes_.emplace_back(find_route(position, move));
  route.key = key;
  return route;
}

inline const Chunk& MoveTargets::chunk_at(Route& route, Index index) {
  const Index number = index >> route.layout->chunk_bits();
  if (route.last_chunk != nullptr && route.last_number == number) return *route.last_chunk;
  auto found = in_use_.find({number, route.layout});
  if (found == in_use_.end()) {
    if (in_use_.size() == most_chunks_in_a_merge) {
      in_use_.clear();
      for (Route& each : routes_) each.last_chunk = nullptr;
    }
    found = in_use_.emplace(std::pair(number, route.layout), source_.chunk_of(*route.layout, number)).first;
  }
  route.last_number = number;
  route.last_chunk = found->second.get();
  return *route.last_chunk;
}

inline Entry MoveTargets::stored_entry(Route& route, const Position& moved) {
  const std::optional<Location> location = route.layout->locate(route.binding, moved);
  if (!location) return touching_kings(variant_.rules);
  const Chunk& chunk = chunk_at(route, location->index);
  return location->symmetry.inverse()(chunk[location->index & (route.layout->chunk_entries() - 1)]);
}

Entry MoveTargets::entry(const Position& position, const IndexedMove& move) {
  Route& route = route_of(position, move);
  const Entry target = stored_entry(route, with_mover_moved(position, move));
  return route.resets ? target.reset() : target;
}

void MoveTargets::read_run(const Position& position, const IndexedMove& move, Bitboard lanes, EntryRun& run) {
  Route& route = route_of(position, move);
  Position moved = with_mover_moved(position, move);
  std::uint8_t& lane_square = moved.slots[moved.size - 1].square;
  if (route.gives_en_passant) {
    const Evaluator evaluator(variant_, metric_, source_);
    const Move played = unindexed(position, move);
    moved.slots[move.mover].square = played.from;
    for (const Square lane : SquaresOf(lanes)) {
      lane_square = static_cast<std::uint8_t>(lane);
      run.set(lane, evaluator.entry(play(variant_, moved, played)));
    }
  } else if (!route.has_runs) {
    for (const Square lane : SquaresOf(lanes)) {
      lane_square = static_cast<std::uint8_t>(lane);
      run.set(lane, stored_entry(route, moved));
    }
  } else if (const std::optional<Location> location = route.layout->locate(route.binding, moved)) {
    const std::size_t first = location->index & (route.layout->chunk_entries() - 64);
    load_run(chunk_at(route, location->index), first, 1, location->symmetry, run);
  } else {
    run.fill(touching_kings(variant_.rules));
  }
  if (!route.resets) return;
  for (Score& score : run.score) score = score.reset();
  for (Score& second : run.second) second = second.reset();
}

}  // namespace ducktb
