#pragma once

#include <array>
#include <cstdint>
#include <vector>

// The rules once more, for the slow solver. Nothing here comes from the product, not even the Betza reader.
namespace slow {

// One direction, as White plays it. Black plays it turned by 180 degrees.
struct Direction {
  int right = 0;
  int up = 0;
  int reach = 1;
  bool moves = true;
  bool takes = true;
  int leg_right = 0;  // a square on the way, which a lame leap needs empty; 0 and 0 if there is none
  int leg_up = 0;
};
using Directions = std::vector<Direction>;

// All four or eight images of one direction.
Directions all_round(Direction direction);
Directions operator+(Directions one, const Directions& other);

struct Piece {
  char letter = 0;  // upper case for White; 0 once it is taken
  std::int8_t square = 0;
};

struct Board {
  std::array<Piece, 4> pieces{};
  bool black_to_move = false;
  std::int8_t passed = -1;  // set only while a pawn is there to take en passant
  std::int8_t passer = -1;

  const Piece* at(int square) const;
  std::uint64_t occupied() const;
  bool has_king(bool black) const;
};

constexpr bool is_black(char letter) { return letter >= 'a'; }
constexpr char kind_of(char letter) { return is_black(letter) ? static_cast<char>(letter - 'a' + 'A') : letter; }
constexpr bool is_pawn(char letter) {
  return kind_of(letter) == 'P' || kind_of(letter) == 'H' || kind_of(letter) == 'Y';
}

struct Successor {
  Board board;
  std::uint64_t must_be_empty = 0;  // the Duck is one more piece that must not stand there
  bool converts = false;
  bool pawn_move = false;
};

class Rules {
 public:
  explicit Rules(bool duck);
  void define(char kind, const Directions& directions);

  bool duck() const { return duck_; }
  // Whether each king of this side is attacked.
  bool in_check(const Board& board, bool black) const;
  bool is_legal(const Board& board) const { return duck_ || !in_check(board, !board.black_to_move); }
  void list_successors(const Board& board, std::vector<Successor>& out) const;

 private:
  // One way to a square, which is open if the squares passed are empty.
  struct Route {
    int to;
    bool moves;
    bool takes;
    std::uint64_t passed;
  };
  // Where a piece gets to from one square of an empty board.
  struct Reach {
    std::vector<Route> routes;
    std::uint64_t threatened = 0;
  };

  static Reach walk(const Directions& directions, int start, bool black);
  const Reach& reach_of(const Piece& piece) const { return reaches_[piece.letter][piece.square]; }
  bool attacks(const Board& board, const Piece& piece, int square) const;
  void add_move(const Board& board, int mover, int to, int victim, std::uint64_t path,
                std::vector<Successor>& out) const;
  void add_double_steps(const Board& board, int mover, std::vector<Successor>& out) const;

  bool duck_;
  std::array<Directions, 26> directions_;
  std::vector<std::array<Reach, 64>> reaches_{128};  // by letter and square
};

}  // namespace slow
