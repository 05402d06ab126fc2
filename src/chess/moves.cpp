#include "chess/moves.h"

#include <algorithm>
#include <cstdlib>

namespace ducktb {
namespace {

Bitboard duck_bit(const Position& position) { return position.duck == no_square ? 0 : bit(position.duck); }

Move move_along(const Step& step, bool pawn, bool capture) {
  return {.blockers = step.path | (capture ? 0 : bit(step.to)),
          .from = step.from,
          .to = step.to,
          .promotion = 0,
          .capture = capture,
          .en_passant = false,
          .double_step = pawn && std::abs(rank_of(step.to) - rank_of(step.from)) == 2,
          .pawn_move = pawn,
          .castling = false};
}

// A move with several paths is stopped only by a Duck that stands on them all.
void add_path(MoveList& moves, const Move& move) {
  Move* same = moves.end() - 1;
  while (same->from != move.from || same->to != move.to) --same;
  same->blockers &= move.blockers;
}

struct Occupancy {
  explicit Occupancy(const Position& position) {
    for (const Man& man : position.men()) {
      all |= bit(man.square);
      if (man.color == position.to_move) own |= bit(man.square);
    }
  }
  bool permits(const Step& step) const {
    return ((step.path & all) | (bit(step.to) & own)) == 0 && allows(step.mode, contains(all, step.to));
  }

  Bitboard all = 0;
  Bitboard own = 0;
};

void add_piece_moves(const PieceType& piece, const Man& man, const Occupancy& occupancy, MoveList& moves) {
  Bitboard reached = 0;
  for (const Step& step : piece.steps_from(man.color, man.square)) {
    if (!occupancy.permits(step)) continue;
    const Move move = move_along(step, false, contains(occupancy.all, step.to));
    if (contains(reached, step.to)) {
      add_path(moves, move);
    } else {
      moves.push_back(move);
    }
    reached |= bit(step.to);
  }
}

bool takes_en_passant(const Variant& variant, const Man& man, char passer_kind, Square passed) {
  return man.kind == passer_kind && man.kind != 'H' &&
         contains(variant.pieces[man.kind].threats(man.color, man.square), passed);
}

void add_pawn_moves(const Variant& variant, const Position& position, const Man& pawn, const Occupancy& occupancy,
                    MoveList& moves) {
  for (const Step& step : variant.pieces[pawn.kind].steps_from(pawn.color, pawn.square)) {
    if (!occupancy.permits(step)) continue;
    Move move = move_along(step, true, contains(occupancy.all, step.to));
    if (relative_rank(pawn.color, step.to) < 7) {
      moves.push_back(move);
      continue;
    }
    for (const char kind : variant.promotions(pawn.kind, count(position.kings(pawn.color)))) {
      move.promotion = kind;
      moves.push_back(move);
    }
  }
  if (position.passed == no_square) return;
  if (takes_en_passant(variant, pawn, position.slots[position.index_at(position.passer)].kind, position.passed)) {
    moves.push_back({.blockers = bit(position.passed),
                     .from = pawn.square,
                     .to = static_cast<std::uint8_t>(position.passed),
                     .promotion = 0,
                     .capture = true,
                     .en_passant = true,
                     .double_step = false,
                     .pawn_move = true,
                     .castling = false});
  }
}

void add_castlings(const Position& position, const Occupancy& occupancy, MoveList& moves) {
  const Square king = king_home(position.to_move);
  for (const Square rook : SquaresOf(position.castling & occupancy.own)) {
    Move move{};
    move.blockers = bit(std::max(king, rook)) - bit(std::min(king, rook) + 1);
    move.from = king;
    move.to = rook > king ? king + 2 : king - 2;
    move.castling = true;
    if ((move.blockers & occupancy.all) == 0) moves.push_back(move);
  }
}

Square castling_rook(const Move& move) { return square_at(move.to > move.from ? 7 : 0, rank_of(move.from)); }

// The rights that a move leaves.
Bitboard castling_after(const Position& position, const Move& move) {
  Bitboard lost = bit(move.from) | bit(move.to);
  for (const Color color : {white, black})
    if (contains(lost, king_home(color))) lost |= bit(king_home(color) - 4) | bit(king_home(color) + 3);
  return position.castling & ~lost;
}

bool castles_out_of_or_through_check(const Variant& variant, const Position& position, const Move& move) {
  Position halfway = position;
  halfway.slots[halfway.index_at(move.from)].square = (move.from + move.to) / 2;
  return in_check(variant, position, position.to_move) || in_check(variant, halfway, position.to_move);
}

bool is_attacked(const Variant& variant, const Position& position, Square square, Color by) {
  const Bitboard occupied = position.occupied();
  for (const Man& man : position.men()) {
    if (man.color != by) continue;
    const PieceType& piece = variant.pieces[man.kind];
    if (!contains(piece.threats(by, man.square), square)) continue;
    for (const Step& step : piece.steps_from(by, man.square))
      if (step.to == square && allows(step.mode, true) && (step.path & occupied) == 0) return true;
  }
  return false;
}

}  // namespace

MoveList piece_moves(const Variant& variant, const Position& position) {
  MoveList moves;
  const Occupancy occupancy(position);
  for (const Man& man : position.men()) {
    if (man.color != position.to_move) continue;
    if (is_pawn(man.kind)) {
      add_pawn_moves(variant, position, man, occupancy, moves);
    } else {
      add_piece_moves(variant.pieces[man.kind], man, occupancy, moves);
    }
  }
  add_castlings(position, occupancy, moves);
  return moves;
}

MoveList legal_moves(const Variant& variant, const Position& position) {
  MoveList moves = piece_moves(variant, position);
  const auto is_forbidden = [&](const Move& move) {
    if (variant.has_duck()) return (move.blockers & duck_bit(position)) != 0;
    if (move.castling && castles_out_of_or_through_check(variant, position, move)) return true;
    return in_check(variant, play(variant, position, move), position.to_move);
  };
  moves.truncate(position.has_both_kings() ? std::remove_if(moves.begin(), moves.end(), is_forbidden) : moves.begin());
  return moves;
}

bool can_take_en_passant(const Variant& variant, const Position& position, Square passed, Square passer) {
  const char kind = position.slots[position.index_at(passer)].kind;
  return std::ranges::any_of(position.men(), [&](const Man& man) {
    return man.color == position.to_move && takes_en_passant(variant, man, kind, passed);
  });
}

Position play(const Variant& variant, const Position& position, const Move& move) {
  Position next = position;
  if (move.capture) next.remove(next.index_at(move.en_passant ? position.passer : move.to));
  Man& mover = next.slots[next.index_at(move.from)];
  mover.square = move.to;
  if (move.promotion != 0) mover.kind = move.promotion;
  if (position.castling != 0) {
    if (move.castling) next.slots[next.index_at(castling_rook(move))].square = (move.from + move.to) / 2;
    next.castling = castling_after(position, move);
  }
  next.to_move = ~position.to_move;
  next.duck = next.passed = next.passer = no_square;
  next.clock = move.capture || move.pawn_move ? 0 : position.clock + 1;
  if (position.to_move == black) ++next.move_number;
  if (const Square passed = (move.from + move.to) / 2;
      move.double_step && can_take_en_passant(variant, next, passed, move.to)) {
    next.passed = passed;
    next.passer = move.to;
  }
  return next;
}

Position play(const Variant& variant, const Position& position, const Turn& turn) {
  Position next = play(variant, position, turn.move);
  next.duck = turn.duck;
  if (next.duck == next.passed) next.passed = next.passer = no_square;
  return next;
}

Bitboard duck_squares(const Variant& variant, const Position& position, const Move& move) {
  if (!variant.has_duck()) return 0;
  return ~(play(variant, position, move).occupied() | duck_bit(position));
}

MoveList unmoves(const Variant& variant, const Position& position) {
  MoveList moves;
  const Bitboard occupied = position.occupied();
  for (const Man& man : position.men()) {
    if (man.color == position.to_move) continue;
    Bitboard origins = 0;
    for (const Step& step : variant.pieces[man.kind].steps_to(man.color, man.square)) {
      if (!allows(step.mode, false) || ((step.path | bit(step.from)) & occupied) != 0) continue;
      if (contains(origins, step.from)) {
        add_path(moves, move_along(step, is_pawn(man.kind), false));
      } else {
        moves.push_back(move_along(step, is_pawn(man.kind), false));
      }
      origins |= bit(step.from);
    }
  }
  return moves;
}

Position unplay(const Position& position, const Move& move) {
  Position before = position;
  before.slots[before.index_at(move.to)].square = move.from;
  before.to_move = ~position.to_move;
  before.duck = before.passed = before.passer = no_square;
  before.clock = std::max(0, position.clock - 1);
  if (before.to_move == black) before.move_number = std::max(1, position.move_number - 1);
  return before;
}

bool in_check(const Variant& variant, const Position& position, Color color) {
  const Bitboard kings = position.kings(color);
  for (const Square king : SquaresOf(kings))
    if (!is_attacked(variant, position, king, ~color)) return false;
  return kings != 0;
}

GameEnd game_end(const Variant& variant, const Position& position) {
  if (!position.has_both_kings()) return GameEnd::king_captured;
  if (!legal_moves(variant, position).empty()) return GameEnd::none;
  return !variant.has_duck() && in_check(variant, position, position.to_move) ? GameEnd::checkmate : GameEnd::stalemate;
}

std::uint64_t perft(const Variant& variant, const Position& position, int depth) {
  if (depth == 0) return 1;
  std::uint64_t leaves = 0;
  for (const Move& move : legal_moves(variant, position)) leaves += perft_after(variant, position, move, depth);
  return leaves;
}

std::uint64_t perft_after(const Variant& variant, const Position& position, const Move& move, int depth) {
  if (!variant.has_duck()) return depth == 1 ? 1 : perft(variant, play(variant, position, move), depth - 1);
  const Bitboard ducks = duck_squares(variant, position, move);
  if (depth == 1) return count(ducks);
  std::uint64_t leaves = 0;
  for (const Square duck : SquaresOf(ducks))
    leaves += perft(variant, play(variant, position, Turn{move, duck}), depth - 1);
  return leaves;
}

}  // namespace ducktb
