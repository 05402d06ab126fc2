#include "slow_rules.h"

#include <algorithm>
#include <string_view>

namespace slow {
namespace {

constexpr std::uint64_t only(int square) { return std::uint64_t{1} << square; }

// The square that far from `from` as this side sees it, or -1 off the board.
int shifted(int from, int right, int up, bool black) {
  const int file = from % 8 + (black ? -right : right);
  const int rank = from / 8 + (black ? -up : up);
  return file < 0 || file > 7 || rank < 0 || rank > 7 ? -1 : rank * 8 + file;
}

int own_rank(int square, bool black) { return black ? 7 - square / 8 : square / 8; }

char letter_for(char kind, bool black) { return black ? static_cast<char>(kind - 'A' + 'a') : kind; }

int kings_of(const Board& board, bool black) {
  return static_cast<int>(std::ranges::count(board.pieces, letter_for('K', black), &Piece::letter));
}

}  // namespace

Directions all_round(Direction direction) {
  Directions all;
  for (int image = 0; image < 8; ++image) {
    const auto same = [&](const Direction& other) {
      return other.right == direction.right && other.up == direction.up;
    };
    if (std::ranges::none_of(all, same)) all.push_back(direction);
    // A flip about the diagonal, then one about a file, and so on: that passes through all eight.
    if (image % 2 == 0) {
      std::swap(direction.right, direction.up);
      std::swap(direction.leg_right, direction.leg_up);
    } else {
      direction.right = -direction.right;
      direction.leg_right = -direction.leg_right;
    }
  }
  return all;
}

Directions operator+(Directions one, const Directions& other) {
  one.insert(one.end(), other.begin(), other.end());
  return one;
}

const Piece* Board::at(int square) const {
  for (const Piece& piece : pieces)
    if (piece.letter != 0 && piece.square == square) return &piece;
  return nullptr;
}

std::uint64_t Board::occupied() const {
  std::uint64_t squares = 0;
  for (const Piece& piece : pieces) squares |= piece.letter != 0 ? only(piece.square) : 0;
  return squares;
}

bool Board::has_king(bool black) const { return kings_of(*this, black) > 0; }

Rules::Rules(bool duck) : duck_(duck) {
  const Directions wazir = all_round({1, 0});
  const Directions ferz = all_round({1, 1});
  const Directions knight = all_round({2, 1});
  const Directions rook = all_round({1, 0, 7});
  const Directions bishop = all_round({1, 1, 7});
  const Directions elephant = ferz + all_round({2, 2});
  const Directions diagonal_pawn{{-1, 1, 1, true, false}, {1, 1, 1, true, false}, {0, 1, 1, false, true}};
  define('K', wazir + ferz);
  define('M', wazir + ferz);
  define('Q', rook + bishop);
  define('R', rook);
  define('B', bishop);
  define('N', knight);
  define('A', rook + bishop + knight);
  define('G', rook + ferz);
  define('W', bishop + knight);
  define('C', wazir + all_round({2, 0}));
  define('E', elephant);
  define('L', elephant + Directions{{-1, 0, 1, true, false}, {1, 0, 1, true, false}});
  define('P', {{0, 1, 1, true, false}, {-1, 1, 1, false, true}, {1, 1, 1, false, true}});
  define('H', diagonal_pawn);
  define('Y', diagonal_pawn);
}

void Rules::define(char kind, const Directions& directions) {
  directions_[kind - 'A'] = directions;
  for (const bool black : {false, true})
    for (int square = 0; square < 64; ++square)
      reaches_[letter_for(kind, black)][square] = walk(directions, square, black);
}

Rules::Reach Rules::walk(const Directions& directions, int start, bool black) {
  Reach reach;
  for (const Direction& direction : directions) {
    std::uint64_t passed = 0;
    for (int hop = 0, from = start; hop < direction.reach; ++hop) {
      const int to = shifted(from, direction.right, direction.up, black);
      if (to < 0) break;
      if (direction.leg_right != 0 || direction.leg_up != 0)
        passed |= only(shifted(from, direction.leg_right, direction.leg_up, black));
      reach.routes.push_back({to, direction.moves, direction.takes, passed});
      if (direction.takes) reach.threatened |= only(to);
      passed |= only(to);
      from = to;
    }
  }
  return reach;
}

bool Rules::attacks(const Board& board, const Piece& piece, int square) const {
  const Reach& reach = reach_of(piece);
  return (reach.threatened & only(square)) != 0 && std::ranges::any_of(reach.routes, [&](const Route& route) {
           return route.to == square && route.takes && (route.passed & board.occupied()) == 0;
         });
}

bool Rules::in_check(const Board& board, bool black) const {
  for (const Piece& king : board.pieces) {
    if (king.letter != letter_for('K', black)) continue;
    bool attacked = false;
    for (const Piece& enemy : board.pieces)
      attacked |= enemy.letter != 0 && is_black(enemy.letter) != black && attacks(board, enemy, king.square);
    if (!attacked) return false;
  }
  return true;
}

// `victim` is the square of the piece taken, or -1.
void Rules::add_move(const Board& board, int mover, int to, int victim, std::uint64_t path,
                     std::vector<Successor>& out) const {
  const bool black = board.black_to_move;
  const char letter = board.pieces[mover].letter;
  const char own_kind = kind_of(letter);
  const bool promotes = is_pawn(letter) && own_rank(to, black) == 7;
  std::string_view kinds(&own_kind, 1);
  if (promotes) kinds = own_kind != 'H' ? "QRBN" : !duck_ && kings_of(board, black) == 1 ? "GWLCK" : "GWLC";

  for (const char kind : kinds) {
    Successor& next = out.emplace_back();
    next.board.pieces = board.pieces;
    next.board.black_to_move = !black;
    for (Piece& piece : next.board.pieces)
      if (piece.square == victim) piece = {};
    next.board.pieces[mover] = {letter_for(kind, black), static_cast<std::int8_t>(to)};
    next.must_be_empty = path | (victim == to ? 0 : only(to));
    next.converts = victim >= 0 || promotes;
    next.pawn_move = is_pawn(letter);
    if (!is_legal(next.board)) out.pop_back();
  }
}

void Rules::add_double_steps(const Board& board, int mover, std::vector<Successor>& out) const {
  const Piece& pawn = board.pieces[mover];
  const bool black = board.black_to_move;
  const bool jumps = kind_of(pawn.letter) == 'H';
  for (const Direction& direction : directions_[kind_of(pawn.letter) - 'A']) {
    const int passed = shifted(pawn.square, direction.right, 1, black);
    const int to = shifted(pawn.square, 2 * direction.right, 2, black);
    if (!direction.moves || to < 0 || board.at(to) != nullptr || (!jumps && board.at(passed) != nullptr)) continue;
    const std::size_t before = out.size();
    add_move(board, mover, to, -1, jumps ? 0 : only(passed), out);
    if (jumps || out.size() == before) continue;
    Board& next = out.back().board;
    for (const Piece& enemy : next.pieces) {
      if (enemy.letter != letter_for(kind_of(pawn.letter), !black) || !attacks(next, enemy, passed)) continue;
      next.passed = static_cast<std::int8_t>(passed);
      next.passer = static_cast<std::int8_t>(to);
    }
  }
}

void Rules::list_successors(const Board& board, std::vector<Successor>& out) const {
  out.clear();
  const std::uint64_t occupied = board.occupied();
  for (int mover = 0; mover < static_cast<int>(board.pieces.size()); ++mover) {
    const Piece& piece = board.pieces[mover];
    if (piece.letter == 0 || is_black(piece.letter) != board.black_to_move) continue;
    for (const auto& [to, moves, takes, path] : reach_of(piece).routes) {
      if ((path & occupied) != 0) continue;
      if ((only(to) & occupied) != 0) {
        if (takes && is_black(board.at(to)->letter) != board.black_to_move) add_move(board, mover, to, to, path, out);
        continue;
      }
      if (moves) add_move(board, mover, to, -1, path, out);
      if (takes && to == board.passed && kind_of(piece.letter) == kind_of(board.at(board.passer)->letter))
        add_move(board, mover, to, board.passer, path, out);
    }
    if (is_pawn(piece.letter) && own_rank(piece.square, board.black_to_move) == 1) add_double_steps(board, mover, out);
  }
}

}  // namespace slow
