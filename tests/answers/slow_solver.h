#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>

#include "slow_rules.h"

// A solver written to be believed. It lists every position that can be reached, with no symmetry, gives each a
// value for every square of the Duck, and repeats a one-turn search until no value changes.
namespace slow {

enum class Count : std::uint8_t { to_mate, to_conversion, to_zeroing };

// For the side to move: 0 a draw, `decided` less the plies a win, and the negative of that a loss.
using Value = std::int16_t;
constexpr Value decided = 10000;

// By the Duck's square, and at `no_duck` while it is off the board. Orthodox rules have that value alone.
constexpr int no_duck = 64;
using Values = std::array<Value, 72>;

class Solver {
 public:
  // Gives the values of positions that are taken on trust, and nothing for those that are to be solved.
  using Given = std::function<std::optional<Values>(const Board&)>;

  Solver(Rules rules, Count count, Given given) : rules_(std::move(rules)), count_(count), given_(std::move(given)) {}

  // Solves these legal positions and all that follow from them.
  void solve(std::span<const Board> roots);

  std::size_t size() const { return boards_.size(); }
  const Board& board(std::size_t node) const { return boards_[node]; }
  bool is_solved(std::size_t node) const { return solved_[node]; }
  Values values(std::size_t node) const;

 private:
  struct Edge {
    std::uint32_t target : 31;
    std::uint32_t resets : 1;
  };

  std::uint32_t node_of(const Board& board);
  void expand(std::size_t node, std::vector<Successor>& scratch);
  Values after_duck_moves(const Board& board, const Values& values) const;
  bool store(std::size_t node, const Values& values);
  bool sweep(int pass);
  int first_lane() const { return rules_.duck() ? 0 : no_duck; }
  std::size_t lanes() const { return rules_.duck() ? Values().size() : 1; }

  Rules rules_;
  Count count_;
  Given given_;
  std::map<std::uint64_t, std::vector<std::uint32_t>> nodes_;  // by men and en passant right, then by squares
  std::vector<Board> boards_;
  std::vector<bool> solved_;
  std::vector<std::size_t> first_edge_{0};
  std::vector<Edge> edges_;
  std::vector<std::uint64_t> must_be_empty_;  // by edge, under Duck rules
  // Each node's value once the opponent has moved the Duck, by the square that the Duck leaves.
  std::vector<Value> inflicted_;
  std::vector<std::int16_t> changed_in_pass_;
};

}  // namespace slow
