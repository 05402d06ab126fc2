#pragma once

#include <functional>
#include <optional>
#include <span>
#include <unordered_map>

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

  // A node's value once the opponent has moved the Duck. That goes to the worst square, unless it has to leave it.
  struct Inflicted {
    Value worst = 0;
    Value next_worst = 0;
    std::int16_t worst_square = 0;
    bool operator==(const Inflicted&) const = default;
  };

  static Inflicted after_duck_moves(const Board& board, Values values);
  std::uint32_t node_of(const Board& board);
  void expand(std::size_t node, std::vector<Successor>& scratch);
  Value orthodox_value(std::size_t node) const;
  Values duck_values(std::size_t node) const;
  Value one_ply_earlier(Value value, bool resets) const;
  bool store(std::size_t node, const Values& values);
  bool sweep(bool first);
  std::span<const Edge> edges_of(std::size_t node) const {
    return {edges_.data() + first_edge_[node], edges_.data() + first_edge_[node + 1]};
  }

  Rules rules_;
  Count count_;
  Given given_;
  // By men and en passant right, then by squares.
  using Nodes = std::unordered_map<std::uint64_t, std::vector<std::uint32_t>>;
  Nodes nodes_;
  Nodes::value_type* last_men_ = nullptr;
  std::vector<Board> boards_;
  std::vector<bool> solved_;
  std::vector<std::size_t> first_edge_{0};
  std::vector<Edge> edges_;
  std::vector<std::uint64_t> must_be_empty_;  // by edge, under Duck rules
  std::vector<Inflicted> inflicted_;
  std::vector<std::uint8_t> changed_;  // at the node's last visit
};

}  // namespace slow
