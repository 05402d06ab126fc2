#include "kernels/state/tile_start.h"

#include <algorithm>

#include "chess/moves.h"

namespace ducktb {
namespace {

// Collects the lanes of one block in which one king is attacked.
class KingAttacks {
 public:
  KingAttacks(const TileShape& shape, int block, int king) : shape_(shape), block_(block), king_(king) {}

  void add_man(const PieceType& piece, int man) {
    const Color color = shape_.men[man].color;
    if (stands_still(man)) {
      if (stands_still(king_) && !contains(piece.threats(color, square_of(man)), square_of(king_))) return;
      add_steps(piece.steps_from(color, square_of(man)), man);
    } else if (stands_still(king_)) {
      add_steps(piece.steps_to(color, square_of(king_)), man);
    } else {
      for (Square from = 0; from < 64; ++from) add_steps(piece.steps_from(color, from), man);
    }
  }

  Row lanes(int row) const { return by_row_[row] | in_all_rows_; }

 private:
  bool stands_still(int man) const { return man < shape_.line_man(); }
  Square square_of(int man) const { return shape_.square_of(man, block_ * block_rows); }

  void add_steps(std::span<const Step> steps, int man) {
    for (const Step& step : steps) {
      if (step.mode == Mode::move_only || (step.path & shape_.occupied(block_)) != 0) continue;
      if (stands_still(king_) && step.to != square_of(king_)) continue;
      const auto squares_for = [&](int free_man) {
        return free_man == man ? bit(step.from) : free_man == king_ ? bit(step.to) : ~step.path;
      };
      const Bitboard rows = squares_for(shape_.line_man());
      const Row lanes = squares_for(shape_.lane_man());
      if (rows == all_squares)
        in_all_rows_ |= lanes;
      else
        for (const int row : SquaresOf(rows)) by_row_[row] |= lanes;
    }
  }

  const TileShape& shape_;
  int block_;
  int king_;
  BlockRows by_row_{};
  Row in_all_rows_ = 0;
};

// The lanes in which no two men of this colour overlap: those that a move of his can reach.
BlockRows reachable_lanes(const TileShape& shape, int block, Color color) {
  Bitboard still = 0;
  int men = 0;
  for (int man = 0; man < shape.line_man(); ++man) {
    if (shape.men[man].color != color) continue;
    still |= bit(shape.square_of(man, block * block_rows));
    ++men;
  }
  BlockRows lanes{};
  if (count(still) != men) return lanes;
  const Bitboard line_mask = shape.men[shape.line_man()].color == color ? all_squares : 0;
  const Bitboard lane_mask = shape.men[shape.lane_man()].color == color ? all_squares : 0;
  for (int row = 0; row < block_rows; ++row) {
    const Bitboard line = bit(row) & line_mask;
    lanes[row] = (still & line) != 0 ? 0 : ~((still | line) & lane_mask);
  }
  return lanes;
}

// The squares on which a king with this many friends could be left with one move or none.
Bitboard cramped_squares(int friends) {
  Bitboard squares = 0;
  if (friends < 2) return squares;
  for (Square square = 0; square < 64; ++square) squares |= count(neighbours(square)) <= friends + 1 ? bit(square) : 0;
  return squares;
}

// The lanes in which the king's own men leave him one move at most. Elsewhere no Duck can stalemate.
Row cramped_lanes(const TileShape& shape, int row, int king, Bitboard cramped) {
  Bitboard friends = 0;
  for (int man = 0; man < shape.lane_man(); ++man)
    if (shape.men[man].color == shape.to_move) friends |= bit(shape.square_of(man, row));
  if (king == shape.lane_man()) {
    Row lanes = 0;
    for (const Square square : SquaresOf(cramped))
      lanes |= more_than_one(neighbours(square) & ~friends) ? 0 : bit(square);
    return lanes;
  }
  const Bitboard exits = neighbours(shape.square_of(king, row)) & ~friends;
  if (!more_than_one(exits)) return all_squares;
  return count(exits) == 2 && shape.men[shape.lane_man()].color == shape.to_move ? exits : 0;
}

}  // namespace

BlockRows checked_lanes(const Variant& variant, const TileShape& shape, int block, Color color) {
  BlockRows checked;
  checked.fill(all_squares);
  for (int king = 0; king < shape.size; ++king) {
    if (shape.men[king].kind != 'K' || shape.men[king].color != color) continue;
    KingAttacks attacks(shape, block, king);
    for (int man = 0; man < shape.size; ++man)
      if (shape.men[man].color != color) attacks.add_man(variant.pieces[shape.men[man].kind], man);
    for (int row = 0; row < block_rows; ++row) checked[row] &= attacks.lanes(row);
  }
  return checked;
}

void start_tile(const Variant& variant, const TileShape& shape, Role role, Tile& tile) {
  for (int block = 0; block < shape.blocks(); ++block) {
    const int first = block * block_rows;
    BlockRows illegal{};
    if (!variant.has_duck() && shape.has_positions(block)) {
      illegal = checked_lanes(variant, shape, block, ~shape.to_move);
      for (int row = 0; row < block_rows; ++row) illegal[row] &= shape.positions(first + row);
    }
    const BlockRows reachable = role == Role::attacker ? reachable_lanes(shape, block, ~shape.to_move) : BlockRows{};
    Row* const words = tile.words(first);
    for (int row = 0; row < block_rows; ++row) {
      words[row] = reachable[row] & ~illegal[row];
      words[row + Tile::many_offset] = role == Role::attacker ? words[row] : illegal[row];
    }
  }
}

void start_exit_tile(Role role, Tile& tile) {
  for (int row = 0; row < tile.rows(); row += block_rows)
    std::fill_n(tile.words(row), 2 * block_rows, role == Role::attacker ? all_squares : 0);
}

std::vector<Stalemate> find_stalemates(const Variant& variant, const TileShape& shape) {
  int king = 0;
  int friends = 0;
  for (int man = 0; man < shape.size; ++man) {
    if (shape.men[man].color != shape.to_move) continue;
    if (shape.men[man].kind == 'K')
      king = man;
    else
      ++friends;
  }
  const Bitboard cramped = cramped_squares(friends);
  std::vector<Stalemate> stalemates;
  if (cramped == 0 || (king < shape.outer() && !contains(cramped, shape.men[king].square))) return stalemates;
  for (int row = 0; row < shape.rows(); ++row) {
    for (const Square lane : SquaresOf(shape.positions(row) & cramped_lanes(shape, row, king, cramped))) {
      Bitboard ducks = all_squares;
      for (const Move& move : piece_moves(variant, shape.position(row, lane))) ducks &= move.blockers;
      if (ducks != 0) stalemates.push_back({static_cast<std::uint16_t>(row), static_cast<std::uint8_t>(lane), ducks});
    }
  }
  return stalemates;
}

}  // namespace ducktb
