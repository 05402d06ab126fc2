#include "kernels/runs/chunk_merge.h"

#include <algorithm>
#include <numeric>

#include "kernels/runs/move_runs.h"

namespace ducktb {
namespace {

void merge_one_by_one(const Evaluator& evaluator, const Layout& layout, Index first, Values& values) {
  for (Index offset = 0; offset < layout.chunk_entries(); ++offset)
    if (const std::optional<Position> position = layout.position_at(first + offset))
      values.set(offset, evaluator.derive(*position));
}

}  // namespace

Bitboard positions_in_run(const Layout& layout, Index first) {
  if (!has_lane_man(layout)) {
    Bitboard lanes = 0;
    for (Square lane = 0; lane < 64; ++lane) lanes |= layout.position_at(first + lane) ? bit(lane) : 0;
    return lanes;
  }
  if (layout.cell_of(first).pair >= layout.pairs().size()) return 0;
  Position others = layout.men_at(first);
  --others.size;
  return count(others.occupied()) == others.size ? ~others.occupied() : 0;
}

Values merge_chunk(const Variant& variant, Metric metric, const ChunkSource& source, const Layout& layout, Index number,
                   const std::function<bool(Index)>& wanted) {
  const Index first = number << layout.chunk_bits();
  Values values;
  values.reset(layout.chunk_entries());
  if (!has_lane_man(layout)) {
    merge_one_by_one(Evaluator(variant, metric, source), layout, first, values);
    return values;
  }

  const RunRules rules{variant.has_duck(), counts_fifty_moves(metric) ? fifty_move_plies : Score::max_plies};
  MoveRuns moves(variant, metric, source, layout.men_at(first));
  for (Index offset = 0; offset < layout.chunk_entries(); offset += 64) {
    if ((wanted && !wanted(first + offset)) || positions_in_run(layout, first + offset) == 0) continue;
    Position position = layout.men_at(first + offset);
    const std::span<MoveRun> listed = moves.list(position);
    const Bitboard stuck = merge_moves(listed, moves.taken(), rules, values, offset);
    const Bitboard illegal = rules.duck ? 0 : moves.checks();
    for (const Square lane : SquaresOf(illegal)) values.set(offset + lane, Entry::uniform(Score::illegal()));
    for (const Square lane : SquaresOf(stuck & ~illegal & ~moves.taken())) {
      position.slots[position.size - 1].square = static_cast<std::uint8_t>(lane);
      values.set(offset + lane, Entry::uniform(no_move_score(variant, position)));
    }
  }
  return values;
}

// A move leaves the other king where it is. So the pairs go by that king's square, up to symmetry, and then by the
// mover's. Where a chunk has several pairs, all of a pawn placement's are few enough to stay cached.
std::vector<Index> merge_order(const Layout& layout, Color to_move) {
  std::vector<Index> order(layout.chunks() / 2);
  std::iota(order.begin(), order.end(), to_move * order.size());
  if (layout.entries_per_pair() < layout.chunk_entries()) return order;

  const auto folds = layout.symmetries().first(layout.pawns() > 0 ? 1 : layout.symmetries().size());
  std::vector<int> places;
  for (const KingPair& pair : layout.pairs()) {
    const Square own = to_move == white ? pair.white_king : pair.black_king;
    const Square other = to_move == white ? pair.black_king : pair.white_king;
    int least = 64 * 64;
    for (const Symmetry symmetry : folds) least = std::min(least, symmetry(other) * 64 + symmetry(own));
    places.push_back(least);
  }
  std::ranges::stable_sort(order, {}, [&](Index number) {
    const Layout::Cell cell = layout.cell_of(number << layout.chunk_bits());
    return std::pair(cell.placement, places[cell.pair]);
  });
  return order;
}

}  // namespace ducktb
