#include "kernels/runs/move_targets.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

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

// Puts a man elsewhere while it lives, which is far cheaper than a copy of the position.
class MovedMan {
 public:
  MovedMan(Man& man, Square to) : man_(man), from_(std::exchange(man.square, static_cast<std::uint8_t>(to))) {}
  ~MovedMan() { man_.square = from_; }
  MovedMan(const MovedMan&) = delete;
  MovedMan& operator=(const MovedMan&) = delete;

 private:
  Man& man_;
  std::uint8_t from_;
};

// The next run will want the same move's target, with the last man but one a square on. A merge reads from too many
// places at once for the processor to guess that.
void prefetch_next_run(const Chunk& chunk, std::size_t first, Symmetry symmetry) {
  const Square next = symmetry((symmetry.inverse()(static_cast<Square>(first >> 6 & 63)) + 1) & 63);
  const std::uint8_t* const run = chunk.bytes(score_dataset).data() + (first & ~std::size_t{4095}) + 64 * next;
  for (std::size_t plane = 0; plane < chunk.shape().bytes(); plane += chunk.shape().entries) {
    __builtin_prefetch(run + plane, 0, 2);
    __builtin_prefetch(run + plane + 63, 0, 2);
  }
}

}  // namespace

MoveTargets::Route MoveTargets::find_route(const IndexedMove& move) const {
  const Move played = unindexed(position, move);
  Position after = position;
  after.to_move = ~position.to_move;
  after.slots[move.mover].square = played.to;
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
  if (has_lane_man(*route.layout)) route.lane_man = route.binding.man_of_axis[after.size - 1];
  return route;
}

inline const MoveTargets::Route& MoveTargets::route_of(const IndexedMove& move) {
  const int pawn_step = is_pawn(position.slots[move.mover].kind) ? (move.mover + 1) << 6 | move.to : 0;
  const int key = (pawn_step << 8 | move.promotion) << 4 | (move.victim + 1);
  if (const auto known = std::ranges::find(routes_, key, &Route::key); known != routes_.end()) return *known;
  Route& route = routes_.emplace_back(find_route(move));
  route.key = key;
  return route;
}

const Chunk& MoveTargets::hold_chunk(const Layout& layout, Index number) {
  if (const auto held = in_use_.find({number, &layout}); held != in_use_.end()) return *held->second;
  if (in_use_.size() == most_chunks_in_a_merge) {
    in_use_.clear();
    recent_.fill({});
  }
  return *in_use_.emplace(std::pair(number, &layout), source_.chunk_of(layout, number)).first->second;
}

inline const Chunk& MoveTargets::chunk_at(const Layout& layout, Index index) {
  const Index number = index >> layout.chunk_bits();
  RecentChunk& recent = recent_[number % recent_.size()];
  if (recent.number != number || recent.layout != &layout) recent = {number, &layout, &hold_chunk(layout, number)};
  return *recent.chunk;
}

// The victim keeps its place, since the route's binding passes over it.
inline Entry MoveTargets::stored_entry(const Route& route) {
  const std::optional<Location> location = route.layout->locate(route.binding, position);
  if (!location) return touching_kings(variant_.rules);
  const Chunk& chunk = chunk_at(*route.layout, location->index);
  return location->symmetry.inverse()(chunk[location->index & (route.layout->chunk_entries() - 1)]);
}

Entry MoveTargets::entry(const IndexedMove& move) {
  const Route& route = route_of(move);
  const MovedMan mover(position.slots[move.mover], move.to);
  const Entry target = stored_entry(route);
  return route.resets ? target.reset() : target;
}

// No table stores these entries, so each takes a merge of its own.
void MoveTargets::read_with_en_passant(const IndexedMove& move, int man, Bitboard lanes, EntryRun& run) const {
  const Evaluator evaluator(variant_, metric_, source_);
  Position before = position;
  for (const Square lane : SquaresOf(lanes)) {
    before.slots[man].square = static_cast<std::uint8_t>(lane);
    run.set(lane, evaluator.entry(play(variant_, before, unindexed(position, move))));
  }
}

inline void MoveTargets::read_stored(const Route& route, int man, Bitboard lanes, EntryRun& run) {
  if (man != route.lane_man) {
    for (const Square lane : SquaresOf(lanes)) {
      const MovedMan moved(position.slots[man], lane);
      run.set(lane, stored_entry(route));
    }
  } else if (const std::optional<Location> location = route.layout->locate(route.binding, position)) {
    const Chunk& chunk = chunk_at(*route.layout, location->index);
    const std::size_t first = location->index & (route.layout->chunk_entries() - 64);
    prefetch_next_run(chunk, first, location->symmetry);
    load_run(chunk, first, 1, location->symmetry, run);
  } else {
    run.fill(touching_kings(variant_.rules));
  }
}

void MoveTargets::read_run(const IndexedMove& move, int man, Bitboard lanes, EntryRun& run) {
  const Route& route = route_of(move);
  if (route.gives_en_passant) {
    read_with_en_passant(move, man, lanes, run);
  } else {
    const MovedMan mover(position.slots[move.mover], move.to);
    read_stored(route, man, lanes, run);
  }
  if (!route.resets) return;
  for (Score& score : run.score) score = score.reset();
  for (Score& second : run.second) second = second.reset();
}

}  // namespace ducktb
