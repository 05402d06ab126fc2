#include "kernels/runs/chunk_merge.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "kernels/runs/move_runs.h"

namespace ducktb {
namespace {

void merge_one_by_one(const Evaluator& evaluator, const Layout& layout, Index first, Values& values) {
  for (Index offset = 0; offset < layout.chunk_entries(); ++offset)
    if (const std::optional<Position> position = layout.position_at(first + offset))
      values.set(offset, evaluator.derive(*position));
}

// For each king pair, a number that its images share. It rises with the square of the king `first`.
std::vector<int> folded_pairs(const Layout& layout, std::span<const Symmetry> folds, Color first) {
  std::vector<int> places;
  for (const KingPair& pair : layout.pairs()) {
    const std::array<Square, 2> kings{pair.white_king, pair.black_king};
    int least = 64 * 64;
    for (const Symmetry symmetry : folds)
      least = std::min(least, symmetry(kings[first]) * 64 + symmetry(kings[~first]));
    places.push_back(least);
  }
  return places;
}

// Where the other pawns stand, up to the mirror, if one is about to promote.
std::optional<Bitboard> pawns_after_promotion(const Layout& layout, Index placement, Color to_move) {
  Bitboard pawns = 0;
  Bitboard mirrored = 0;
  bool promotes = false;
  for (int pawn = 0; pawn < layout.pawns(); ++pawn) {
    const Square square = layout.placements()[placement][pawn];
    if (!promotes && layout.axes()[pawn].color == to_move && relative_rank(to_move, square) == 6) {
      promotes = true;
    } else {
      pawns |= bit(square);
      mirrored |= bit(Symmetry::mirror()(square));
    }
  }
  return promotes ? std::optional(std::min(pawns, mirrored)) : std::nullopt;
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
// A promotion reads a 64th of each chunk that it needs. So all chunks that differ only in the promoting pawn's file,
// or by a symmetry that the new piece allows, go together.
std::vector<Index> merge_order(const Layout& layout, Color to_move) {
  std::vector<Index> order(layout.chunks() / 2);
  std::iota(order.begin(), order.end(), to_move * order.size());
  const bool joins_pairs = layout.entries_per_pair() < layout.chunk_entries();
  if (joins_pairs && layout.pawns() == 0) return order;

  const std::span<const Symmetry> own = layout.symmetries();
  const std::vector<int> places = folded_pairs(layout, layout.pawns() > 0 ? own.first(1) : own, ~to_move);
  std::vector<Symmetry> freed(own.begin(), own.end());
  for (int id = 0; layout.pawns() == 1 && id < Symmetry::total; ++id) freed.emplace_back(id);
  const std::vector<int> promoting_places = folded_pairs(layout, freed, joins_pairs ? white : ~to_move);
  std::vector<std::optional<Bitboard>> pawns_left(layout.placements().size());
  for (Index placement = 0; placement < pawns_left.size(); ++placement)
    pawns_left[placement] = pawns_after_promotion(layout, placement, to_move);

  std::ranges::stable_sort(order, {}, [&](Index number) {
    const Layout::Cell cell = layout.cell_of(number << layout.chunk_bits());
    if (const std::optional<Bitboard> left = pawns_left[cell.placement])
      return std::tuple(true, *left, promoting_places[cell.pair]);
    return std::tuple(false, cell.placement, joins_pairs ? 0 : places[cell.pair]);
  });
  return order;
}

}  // namespace ducktb
