#include "slow_rules.h"

#include <algorithm>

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

// Calls visit(direction, square, the squares passed) for each square that the piece gets to, empty or not.
template <class Visit>
void Rules::walk(const Board& board, const Piece& piece, Visit visit) const {
  const bool black = is_black(piece.letter);
  for (const Direction& direction : directions_[kind_of(piece.letter) - 'A']) {
    std::uint64_t passed = 0;
    for (int hop = 0, from = static_cast<unsigned char>(piece.square); hop < direction.reach; ++hop) {
      const int to = shifted(from, direction.right, direction.up, black);
      if (to < 0) break;
      if (direction.leg_right != 0 || direction.leg_up != 0) {
        const int leg = shifted(from, direction.leg_right, direction.leg_up, black);
        if (board.at(leg) != nullptr) break;
        passed |= only(leg);
      }
      visit(direction, to, passed);
      if (board.at(to) != nullptr) break;
      passed |= only(to);
      from = to;
    }
  }
}

bool Rules::attacks(const Board& board, const Piece& piece, int square) const {
  bool found = false;
  walk(board, piece,
       [&](const Direction& direction, int to, std::uint64_t) { found |= direction.takes && to == square; });
  return found;
}

bool Rules::in_check(const Board& board, bool black) const {
  return std::ranges::all_of(board.pieces, [&](const Piece& king) {
    return king.letter != letter_for('K', black) || std::ranges::any_of(board.pieces, [&](const Piece& enemy) {
             return enemy.letter != 0 && is_black(enemy.letter) != black && attacks(board, enemy, king.square);
           });
  });
}

// `victim` is the square of the piece taken, or -1.
void Rules::add_move(const Board& board, int mover, int to, int victim, std::uint64_t path,
                     std::vector<Successor>& out) const {
  const bool black = board.black_to_move;
  const char letter = board.pieces[mover].letter;
  Successor next{{board.pieces, !black}, path | (victim == to ? 0 : only(to)), victim >= 0, is_pawn(letter)};
  for (Piece& piece : next.board.pieces)
    if (piece.square == victim) piece = {};
  next.board.pieces[mover].square = static_cast<std::int8_t>(to);

  std::string kinds(1, kind_of(letter));
  if (is_pawn(letter) && own_rank(to, black) == 7) {
    kinds = kinds != "H" ? "QRBN" : !duck_ && kings_of(board, black) == 1 ? "GWLCK" : "GWLC";
    next.converts = true;
  }
  for (const char kind : kinds) {
    next.board.pieces[mover].letter = letter_for(kind, black);
    if (is_legal(next.board)) out.push_back(next);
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
  for (int mover = 0; mover < static_cast<int>(board.pieces.size()); ++mover) {
    const Piece& piece = board.pieces[mover];
    if (piece.letter == 0 || is_black(piece.letter) != board.black_to_move) continue;
    walk(board, piece, [&](const Direction& direction, int to, std::uint64_t path) {
      if (const Piece* target = board.at(to)) {
        if (direction.takes && is_black(target->letter) != board.black_to_move)
          add_move(board, mover, to, to, path, out);
        return;
      }
      if (direction.moves) add_move(board, mover, to, -1, path, out);
      if (direction.takes && to == board.passed && kind_of(piece.letter) == kind_of(board.at(board.passer)->letter))
        add_move(board, mover, to, board.passer, path, out);
    });
    if (is_pawn(piece.letter) && own_rank(piece.square, board.black_to_move) == 1) add_double_steps(board, mover, out);
  }
}

}  // namespace slow
