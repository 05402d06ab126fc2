#include "builder/set_up/set_up.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "builder/set_up/promotions.h"
#include "builder/set_up/successor_reader.h"
#include "builder/set_up/successor_tracks.h"
#include "kernels/runs/chunk_merge.h"

namespace ducktb {
namespace {

Bitboard row_occupancy(const TileShape& shape, int row) {
  return shape.occupied(row / block_rows) | bit(row % block_rows);
}

// The lanes in which these two men, and no others, share a square.
Row overlap_lanes(const TileShape& shape, int row, int first, int second) {
  const Bitboard taken = row_occupancy(shape, row);
  if (second == shape.lane_man()) return count(taken) == shape.size - 1 ? bit(shape.square_of(first, row)) : 0;
  return shape.square_of(first, row) == shape.square_of(second, row) && count(taken) == shape.size - 2 ? ~taken : 0;
}

// The lanes in which `to` holds this inner man, or no inner man if that is -1.
Row exit_lanes(const TileShape& shape, int row, Square to, int inner_victim) {
  const Row positions = shape.positions(row);
  if (inner_victim == shape.lane_man()) return positions & bit(to);
  if (inner_victim >= 0) return shape.square_of(inner_victim, row) == to ? positions : 0;
  return contains(row_occupancy(shape, row) & ~shape.fixed, to) ? 0 : positions & ~bit(to);
}

// Under orthodox rules only an illegal position lets a last king be taken.
bool can_be_captured(const Tiling& tiling, Man man) {
  return man.kind != 'K' || tiling.variant().has_duck() || tiling.layout().material().kings(man.color) == 2;
}

// The entries that captures of one victim lead to, or the promotions that take none. If the lane man is captor or
// victim they have one lane in each row, and are read a block at a time.
class SuccessorRuns {
 public:
  SuccessorRuns(SuccessorChunks& chunks, const TileShape& shape, int victim, bool one_lane)
      : chunks_(chunks), shape_(shape), victim_(victim), one_lane_(one_lane) {}

  void add_choice(const Position& after, int promoted) {
    const int runner = one_lane_ && victim_ != shape_.line_man() ? shape_.line_man() : shape_.lane_man();
    choices_.emplace_back(chunks_, shape_, after, victim_, runner, promoted);
  }

  void record(int row, Row lanes, SuccessorTracks& tracks) {
    if (lanes == 0) return;
    if (!one_lane_ || std::exchange(block_, row / block_rows) != row / block_rows) read(row, lowest(lanes));
    if (one_lane_) return tracks.set(lowest(lanes), run_[row % block_rows]);
    tracks.set_lanes(lanes, run_);
  }

 private:
  void read(int row, Square lane) {
    choices_.front().read(row, lane, run_);
    for (SuccessorReader& choice : std::span(choices_).subspan(1)) {
      EntryRun other;
      choice.read(row, lane, other);
      keep_worse(run_, other);
    }
  }

  EntryRun run_;
  SuccessorChunks& chunks_;
  const TileShape& shape_;
  int victim_;
  bool one_lane_;
  int block_ = -1;
  std::vector<SuccessorReader> choices_;
};

struct Capture {
  int first;
  int second;
  SuccessorRuns successors;
};

struct Exit {
  int inner_victim;
  SuccessorRuns successors;
};

std::vector<Exit> list_exits(const Tiling& tiling, SuccessorChunks& chunks, const TileShape& shape, const Link& link,
                             std::span<const std::string> promotions) {
  std::vector<int> victims;
  if (!link.move.needs_inner_victim) victims.push_back(link.outer_victim);
  for (int man = shape.outer(); link.move.needs_inner_victim && man < shape.size; ++man)
    if (shape.men[man].color != shape.to_move) victims.push_back(man);

  const Man mover = shape.men[link.move.man];
  const std::string_view kinds = link.promotes ? promotions[link.move.man] : std::string_view(&mover.kind, 1);
  std::vector<Exit> exits;
  exits.reserve(victims.size());
  for (const int victim : victims) {
    if (victim >= 0 && !can_be_captured(tiling, shape.men[victim])) continue;
    exits.push_back({victim >= shape.outer() ? victim : -1, {chunks, shape, victim, victim == shape.lane_man()}});
    for (const char kind : kinds) {
      Position after = shape.position(0, 0);
      after.slots[link.move.man] = {kind, mover.color, link.move.to};
      after.to_move = ~mover.color;
      if (victim >= 0) after.remove(victim);
      exits.back().successors.add_choice(after, link.promotes && victim < 0 ? link.move.man : -1);
    }
  }
  return exits;
}

// The squares of the kings who are outer men, as one number: the least that the first few symmetries give.
int least_outer_kings(const Layout& layout, const TileShape& shape, int symmetries) {
  int least = 64 * 64;
  for (int symmetry = 0; symmetry < symmetries; ++symmetry) {
    int squares = 0;
    for (int king = layout.king_axis(white); king <= layout.king_axis(black) && king < shape.outer(); ++king)
      squares = squares * 64 + Symmetry(symmetry)(shape.men[king].square);
    least = std::min(least, squares);
  }
  return least;
}

}  // namespace

SetUp::SetUp(const Tiling& tiling, const Stages& stages, std::uint32_t stage, SuccessorChunks& successors,
             Journal& journal)
    : tiling_(tiling),
      stages_(stages),
      placements_(stages.placements(stage)),
      successors_(successors),
      journal_(journal),
      tile_jobs_(placements_.size() * tiling.tiles_per_placement()) {
  const Layout& layout = tiling.layout();
  for (const Axis pawn : layout.axes().first(layout.pawns()))
    promotions_.push_back(promotions_that_count(tiling.variant(), layout.material(), pawn.color, pawn.kind));
  list_promoting_tiles();
}

// A promotion reads from a table as large as this one. Sorted by what stays in place, up to symmetry, the tiles
// that need one of its chunks come together, and it is inflated once.
void SetUp::list_promoting_tiles() {
  const Layout& layout = tiling_.layout();
  std::vector<std::pair<std::tuple<Color, Bitboard, int>, TileId>> keyed;
  for (const std::uint32_t placement : placements_) {
    for (const Color color : {white, black}) {
      std::array<Bitboard, 2> staying{};  // as they stand, and mirrored
      for (int pawn = 0; pawn < layout.pawns(); ++pawn) {
        const Square square = layout.placements()[placement][pawn];
        if (layout.axes()[pawn].color == color && relative_rank(color, square) == 6) continue;
        staying[0] |= bit(square);
        staying[1] |= bit(Symmetry::mirror()(square));
      }
      if (count(staying[0]) == layout.pawns()) continue;
      for (std::uint32_t tile = 0; tile < tiling_.tiles_per_placement(); ++tile) {
        const TileId id{placement, tile, color};
        const int kings = least_outer_kings(layout, tiling_.shape(id), staying[0] == 0 ? Symmetry::total : 2);
        keyed.push_back({{color, std::min(staying[0], staying[1]), kings}, id});
      }
    }
  }
  std::ranges::stable_sort(keyed, {}, [](const auto& item) { return item.first; });
  for (const auto& item : keyed) promoting_tiles_.push_back(item.second);
}

std::vector<SetUp::CommonCell> SetUp::common_cells() const {
  std::vector<CommonCell> cells;
  if (!tiling_.order().has_common_cells()) return cells;
  const Layout& own = tiling_.layout();
  const Position example = own.men_at(own.first_of(white, 0, own.pair_of(square_at(0, 0), square_at(7, 7)).pair));
  for (int victim = own.king_axis(black) + 1; victim < example.size; ++victim) {
    if (own.axes()[victim] == own.axes()[victim - 1]) continue;
    Position after = example;
    after.to_move = after.slots[victim].color;
    after.remove(victim);
    const Layout& layout = successors_.layout_of(Material::of(after));
    if (!successors_.folds(layout)) continue;
    const Color to_move = layout.cell_of(layout.locate(after).value().index).to_move;
    const CachedChunks& view = successors_.view(layout, {.folded = true}).chunks;
    for (const Index chunk : merge_order(layout, to_move))
      if (const Index first = chunk << layout.chunk_bits(); first % layout.entries_per_pair() == 0)
        cells.push_back({&view, first / layout.entries_per_pair()});
  }
  return cells;
}

void SetUp::run(std::uint64_t job) const {
  if (job >= tile_jobs_) return record_exits(promoting_tiles_[job - tile_jobs_], true);
  for (const Color color : {white, black}) {
    const TileId id{placements_[job / tiling_.tiles_per_placement()],
                    static_cast<std::uint32_t>(job % tiling_.tiles_per_placement()), color};
    record_captures(id);
    if (tiling_.has_exits()) record_exits(id, false);
  }
}

void SetUp::save(SuccessorTracks& tracks, TileId id) const {
  for (const Color attacker : tiling_.attackers())
    if (const Bytes track = tracks.finish(role_of(id.side(), attacker)); !track.empty())
      journal_.append(stages_.successor_key(id, attacker), track);
}

// An index in which a man of the side to move shares a square with an enemy piece holds the result of his capture.
void SetUp::record_captures(TileId id) const {
  const TileShape shape = tiling_.shape(id);
  std::vector<Capture> captures;
  captures.reserve(static_cast<std::size_t>(shape.size) * 2);
  for (int victim = 0; victim < shape.size; ++victim) {
    if (shape.men[victim].color != id.to_move || !can_be_captured(tiling_, shape.men[victim])) continue;
    Position after = shape.position(0, 0);
    after.remove(victim);
    for (int captor = tiling_.layout().pawns(); captor < shape.size; ++captor) {
      const bool both_outer = std::max(captor, victim) < shape.outer();
      if (shape.men[captor].color == id.to_move || both_outer != shape.outer_men_overlap()) continue;
      if (both_outer && shape.men[captor].square != shape.men[victim].square) continue;
      const auto [first, second] = std::minmax(captor, victim);
      captures.push_back({first, second, {successors_, shape, victim, second == shape.lane_man()}});
      captures.back().successors.add_choice(after, -1);
    }
  }
  SuccessorTracks& tracks = SuccessorTracks::fresh();
  for (int row = 0; row < shape.rows() && !captures.empty(); ++row) {
    for (Capture& capture : captures)
      capture.successors.record(row, overlap_lanes(shape, row, capture.first, capture.second), tracks);
    tracks.end_row(row);
  }
  save(tracks, id);
}

void SetUp::record_exits(TileId id, bool promotions) const {
  std::vector<Link> links;
  for (const std::uint8_t en_passant : tiling_.en_passant_rights(id.placement, id.to_move)) {
    id.en_passant = en_passant;
    const TileShape shape = tiling_.shape(id);
    if (shape.outer_men_overlap()) return;
    tiling_.list_links(id, shape, links);
    for (const Link& link : links) {
      if (link.kind != Link::Kind::exit || link.promotes != promotions) continue;
      std::vector<Exit> exits = list_exits(tiling_, successors_, shape, link, promotions_);
      SuccessorTracks& tracks = SuccessorTracks::fresh();
      for (int row = 0; row < shape.rows() && !exits.empty(); ++row) {
        for (Exit& exit : exits)
          exit.successors.record(row, exit_lanes(shape, row, link.move.to, exit.inner_victim), tracks);
        tracks.end_row(row);
      }
      save(tracks, link.target);
    }
  }
}

}  // namespace ducktb
