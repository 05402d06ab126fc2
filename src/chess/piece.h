#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "chess/types.h"

namespace ducktb {

struct Offset {
  int files = 0;
  int ranks = 0;
  constexpr int delta() const { return ranks * 8 + files; }
  auto operator<=>(const Offset&) const = default;
};

enum class Mode : std::uint8_t { move_only, capture_only, move_or_capture };
constexpr bool allows(Mode mode, bool capture) { return mode != (capture ? Mode::move_only : Mode::capture_only); }

// One direction of a piece: up to `range` equal hops, each but the last onto an empty square.
struct Ray {
  Offset hop;
  int range = 1;
  Mode mode = Mode::move_or_capture;
  std::vector<Offset> lame;  // squares that each hop passes and needs empty, counted from the hop's start
  bool initial = false;      // a pawn's double step, from its second rank alone
  int group = 0;             // from one square, rays of different groups pass or reach no common square
};

// A move on an empty board.
struct Step {
  Bitboard path = 0;  // the squares passed, which must be empty; never `from` or `to`
  std::uint8_t from = 0;
  std::uint8_t to = 0;
  Mode mode = Mode::move_or_capture;
  std::uint8_t ray = 0;    // index into PieceType::rays
  std::uint8_t hops = 1;   // how far along the ray
  std::uint8_t group = 0;  // the ray's group
};

class PieceType {
 public:
  // Throws InputError, naming what is not supported.
  PieceType(char letter, std::string_view betza);

  char letter() const { return letter_; }
  const std::string& betza() const { return betza_; }
  bool colour_bound() const { return colour_bound_; }

  // Sorted by group. Black's rays are White's turned by 180 degrees.
  std::span<const Ray> rays(Color color) const { return rays_[color]; }
  // Sorted by ray, then hops. A piece with overlapping rays may reach one square by several steps.
  // A pawn has none from its first rank.
  std::span<const Step> steps_from(Color color, Square from) const { return steps_from_[color][from]; }
  std::span<const Step> steps_to(Color color, Square to) const { return steps_to_[color][to]; }
  // The squares on which it could capture on an empty board.
  Bitboard threats(Color color, Square from) const { return threats_[color][from]; }

 private:
  void list_steps(Color color, Square from);

  char letter_;
  std::string betza_;
  bool colour_bound_ = false;
  std::array<std::vector<Ray>, 2> rays_;
  std::array<std::array<std::vector<Step>, 64>, 2> steps_from_;
  std::array<std::array<std::vector<Step>, 64>, 2> steps_to_;
  std::array<std::array<Bitboard, 64>, 2> threats_{};
};

// A kind of man is its upper-case letter.
constexpr bool is_pawn(char kind) { return kind == 'P' || kind == 'H' || kind == 'Y'; }
bool is_builtin(char kind);
// "Lieutenant", and so on. Empty for a custom letter.
std::string_view builtin_name(char kind);

// The built-in pieces and the user's own. Copies share their definitions.
class PieceSet {
 public:
  PieceSet();

  // Takes "X=BETZA". Throws InputError for a built-in letter, or for a letter already defined otherwise.
  void define(std::string_view definition);

  bool has(char kind) const { return kind >= 'A' && kind <= 'Z' && types_[kind - 'A'] != nullptr; }
  const PieceType& operator[](char kind) const { return *types_[kind - 'A']; }

 private:
  std::array<std::shared_ptr<const PieceType>, 26> types_;
};

// True if the two move alike, however their Betza is spelled.
bool same_moves(const PieceType& a, const PieceType& b);

}  // namespace ducktb
