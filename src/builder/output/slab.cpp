#include "builder/output/slab.h"

#include <algorithm>
#include <set>
#include <utility>

namespace ducktb {
namespace {

template <class Number>
void gather_lanes(const Number* from, const std::array<Index, 64>& offsets, Bitboard filled, Number* to) {
  if (filled == 0) return;
  for (Square lane = 0; lane < 64; ++lane) to[lane] = from[offsets[lane]];
  for (const Square lane : SquaresOf(~filled)) to[lane] = 0;
}

}  // namespace

// One image of a tile, as far as its inner pieces go: how far a step of each takes in the tile, and in the slab.
struct Slab::Turned {
  struct Piece {
    std::size_t from = 0;
    Index to = 0;
    int squares = 1;  // 1 if there is no such piece
  };
  Symmetry symmetry;
  Piece lane;
  std::array<Piece, 2> others;  // the one with the shorter step in the slab last
};

std::uint64_t Slab::bytes_per_pair(const Tiling& tiling) {
  return FoldedSlice(tiling.layout()).size() * (tiling.variant().has_duck() ? 5 : 2);
}

Slab::Slab(const Tiling& tiling, Color to_move, Index placement, std::vector<Index> pairs)
    : tiling_(tiling),
      layout_(tiling.layout()),
      slice_(layout_),
      to_move_(to_move),
      placement_(placement),
      numbers_(std::move(pairs)),
      memory_(numbers_.size() * bytes_per_pair(tiling)),
      has_duck_(tiling.variant().has_duck()),
      score_(static_cast<std::uint16_t*>(memory_.data())) {
  for (const Index number : numbers_) pairs_.push_back(layout_.pairs()[number]);
  if (!has_duck_) return;
  second_ = score_ + pairs_.size() * slice_.size();
  square_ = reinterpret_cast<std::uint8_t*>(second_ + pairs_.size() * slice_.size());
}

// The sides are alike if the colours are swapped, so each part of the axes has two equal halves.
int Slab::axis_of(int man, bool swapped) const {
  const int axis = tiling_.order().axes[man];
  if (!swapped) return axis;
  const int pawns = layout_.pawns();
  const int first = axis < pawns ? 0 : axis < pawns + 2 ? pawns : pawns + 2;
  const int men = axis < pawns ? pawns : axis < pawns + 2 ? 2 : layout_.pieces();
  return first + (axis - first + men / 2) % men;
}

std::vector<TileId> Slab::sources(bool swapped) const {
  const Symmetry turn = swapped ? Symmetry::half_turn() : Symmetry();
  PawnSquares pawns{};
  for (int pawn = 0; pawn < layout_.pawns(); ++pawn)
    pawns[pawn] = turn(layout_.placements()[placement_][axis_of(pawn, swapped)]);
  const auto [placement, mirror] = layout_.placements().find(pawns);
  const Symmetry symmetry = turn.then(mirror);
  std::set<std::pair<std::uint32_t, std::uint32_t>> ranges;
  for (const KingPair& pair : pairs_)
    ranges.insert(tiling_.outer().with_kings(symmetry(swapped ? pair.black_king : pair.white_king),
                                             symmetry(swapped ? pair.white_king : pair.black_king)));
  std::vector<TileId> tiles;
  for (const auto& [first, end] : ranges)
    for (std::uint32_t tile = first; tile < end; ++tile)
      tiles.push_back({static_cast<std::uint32_t>(placement), tile, swapped ? ~to_move_ : to_move_});
  return tiles;
}

// Each entry comes from one image of one tile, so no two threads write to it.
void Slab::scatter(TileId id, bool swapped, const Values& tile) {
  const TileShape shape = tiling_.shape(id);
  for (const Symmetry symmetry : layout_.symmetries())
    if (tiling_.stands_for_image(id, shape, symmetry))
      scatter_image(shape, swapped, swapped ? symmetry.then(Symmetry::half_turn()) : symmetry, tile);
}

void Slab::scatter_image(const TileShape& shape, bool swapped, Symmetry symmetry, const Values& tile) {
  const int pawns = layout_.pawns();
  std::array<std::uint8_t, max_table_men> squares{};  // by axis; 0 for the inner men
  for (int man = 0; man < shape.outer(); ++man) squares[axis_of(man, swapped)] = symmetry(shape.men[man].square);
  PawnSquares pawn_squares{};
  std::copy_n(squares.begin(), pawns, pawn_squares.begin());
  if (!layout_.placements().find(pawn_squares).symmetry.is_identity()) return;

  Turned turned{symmetry, {}, {}};
  std::array<std::size_t, 2> king_steps{};  // in the tile; 0 for an outer king
  for (int man = shape.outer(); man < shape.size; ++man) {
    const std::size_t step = std::size_t{1} << 6 * (shape.lane_man() - man);
    const int piece = axis_of(man, swapped) - pawns - 2;
    if (piece < 0)
      king_steps[piece + 2] = step;
    else
      (step == 1 ? turned.lane : turned.others[step == 64 ? 1 : 0]) = {step, slice_.stride_of_unlike(piece), 64};
  }
  std::ranges::sort(turned.others, std::greater(), &Turned::Piece::to);

  const Index offset = slice_.offset(std::span(squares).subspan(pawns + 2)).value_or(0);
  const Symmetry back = symmetry.inverse();
  std::span<const KingPair> pairs = pairs_;
  if (king_steps[white] == 0) pairs = std::ranges::equal_range(pairs_, squares[pawns], {}, &KingPair::white_king);
  for (const KingPair& pair : pairs)
    if (king_steps[black] != 0 || pair.black_king == squares[pawns + 1])
      scatter_pieces(turned, king_steps[white] * back(pair.white_king) + king_steps[black] * back(pair.black_king),
                     (&pair - pairs_.data()) * slice_.size() + offset, tile);
}

// An entry's wins and its losses may come from two tiles, and fill different fields.
void Slab::scatter_pieces(const Turned& turned, std::size_t from, Index to, const Values& tile) {
  if (turned.lane.squares == 1) {
    score_[to] |= tile.score[from];
    if (!has_duck_) return;
    second_[to] |= tile.second[from];
    square_[to] |= tile.score[from] == tile.second[from] ? 0 : turned.symmetry(tile.square[from]);
    return;
  }
  const auto& [slow, quick] = turned.others;
  for (Square one = 0; one < slow.squares; ++one)
    for (Square two = 0; two < quick.squares; ++two)
      scatter_row(turned, from + one * slow.from + two * quick.from,
                  to + turned.symmetry(one) * slow.to + turned.symmetry(two) * quick.to, tile);
}

void Slab::scatter_row(const Turned& turned, std::size_t from, Index to, const Values& tile) {
  const std::uint8_t* const image = turned.symmetry.table();
  const Index step = turned.lane.to;
  const std::uint16_t* const score = &tile.score[from];
  const std::uint16_t* const second = has_duck_ ? &tile.second[from] : score;
  const std::uint8_t* const square = &tile.square[from];
  std::uint16_t any_code = 0;
  for (Square lane = 0; lane < 64; ++lane) any_code |= score[lane] | second[lane];
  if (any_code == code::draw) return;
  std::uint16_t* const scores = score_ + to;
  for (Square lane = 0; lane < 64; ++lane) scores[image[lane] * step] |= score[lane];
  if (!has_duck_) return;
  std::uint16_t* const seconds = second_ + to;
  std::uint8_t* const squares = square_ + to;
  for (Square lane = 0; lane < 64; ++lane) {
    const Index at = image[lane] * step;
    seconds[at] |= second[lane];
    squares[at] |= image[square[lane]] & -static_cast<int>(score[lane] != second[lane]);
  }
}

void Slab::copy_out(Index from, std::size_t count, Values& values, std::size_t to) const {
  std::copy_n(score_ + from, count, &values.score[to]);
  if (!has_duck_) return;
  std::copy_n(second_ + from, count, &values.second[to]);
  std::copy_n(square_ + from, count, &values.square[to]);
}

void Slab::repeat_row(std::size_t from, std::size_t to, Values& values) const {
  std::copy_n(&values.score[64 * from], 64, &values.score[64 * to]);
  if (!has_duck_) return;
  std::copy_n(&values.second[64 * from], 64, &values.second[64 * to]);
  std::copy_n(&values.square[64 * from], 64, &values.square[64 * to]);
}

void Slab::gather(Index first, Values& values) const {
  const Index pair = std::ranges::lower_bound(numbers_, layout_.cell_of(first).pair) - numbers_.begin();
  if (layout_.pieces() > 0)
    gather_rows(pair * layout_.entries_per_pair() + first % layout_.entries_per_pair(), values);
  else
    copy_out(pair, std::min<Index>(values.score.size(), pairs_.size() - pair), values, 0);
  if (!has_duck_) values.second = values.score;
}

void Slab::gather_rows(Index first_in_slab, Values& values) const {
  const int pieces = layout_.pieces();
  const std::size_t rows = values.score.size() / 64;
  const int like = slice_.last_like_pieces();
  const std::span<const Axis> last_three = layout_.axes().last(3);
  const bool has_twins = rows == most_tile_rows && pieces >= 3 && last_three[0] == last_three[1];
  std::array<std::uint8_t, max_table_men> squares{};
  std::array<Index, 64> lanes{};
  Bitboard filled = 0;
  Index lanes_made_for = ~Index{0};
  for (std::size_t count = 0; count < rows; ++count) {
    // Rows that share a like piece read neighbouring entries.
    const std::size_t row = like > 1 && rows == most_tile_rows ? count % 64 * 64 + count / 64 : count;
    if (has_twins && count % 64 < count / 64) {
      repeat_row(row % 64 * 64 + row / 64, row, values);
      continue;
    }
    const Index index = first_in_slab + 64 * row;
    const Index pair = index >> 6 * pieces;
    for (int piece = 0; piece < pieces; ++piece) squares[piece] = index >> 6 * (pieces - 1 - piece) & 63;
    const std::optional<Index> offset = slice_.offset_before_last(squares);
    if (pair >= pairs_.size() || !offset) continue;
    const Index from = pair * slice_.size() + *offset;
    if (like == 1) {
      copy_out(from, 64, values, 64 * row);
      continue;
    }
    const Index others = index & ((Index{1} << 6 * like) - 1);
    if (std::exchange(lanes_made_for, others) != others) filled = slice_.offsets_of_last(squares, lanes);
    gather_lanes(score_ + from, lanes, filled, &values.score[64 * row]);
    if (!has_duck_) continue;
    gather_lanes(second_ + from, lanes, filled, &values.second[64 * row]);
    gather_lanes(square_ + from, lanes, filled, &values.square[64 * row]);
  }
}

}  // namespace ducktb
