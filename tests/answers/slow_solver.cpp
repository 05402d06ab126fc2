#include "slow_solver.h"

#include <algorithm>
#include <utility>

namespace slow {
namespace {

// Above every value: that of a move which cannot be made, for the opponent.
constexpr Value unreachable = 2 * decided;

// Unlike std::min and std::max they take no references, which would keep a loop from being vectorised.
constexpr Value lower(Value one, Value other) { return one < other ? one : other; }
constexpr Value higher(Value one, Value other) { return one < other ? other : one; }

Values everywhere(Value value) {
  Values values;
  values.fill(value);
  return values;
}

// For each set of a rank's squares: `unreachable` on them, and less than every value on the others.
constexpr auto barred_in_rank = [] {
  std::array<std::array<Value, 8>, 256> ranks{};
  for (int squares = 0; squares < 256; ++squares)
    for (int file = 0; file < 8; ++file) ranks[squares][file] = (squares >> file & 1) != 0 ? unreachable : -unreachable;
  return ranks;
}();

}  // namespace

// What the opponent's value is worth one ply earlier. A result beyond the 50-move rule is a draw.
// The less it is the more it is worth, so a search needs only the least after moves that reset the count, and after
// those that do not.
inline Value Solver::one_ply_earlier(Value value, bool resets) const {
  const Value least_decisive = count_ == Count::to_zeroing ? decided - 100 : 1;
  const auto size = static_cast<Value>(resets ? decided - 1 : (value < 0 ? -value : value) - 1);
  const auto worth = static_cast<Value>(value == 0 || size < least_decisive ? 0 : value < 0 ? size : -size);
  return value == unreachable ? static_cast<Value>(-unreachable) : worth;
}

std::uint32_t Solver::node_of(const Board& board) {
  std::uint64_t men = 0;
  std::size_t squares = board.black_to_move ? 1 : 0;
  std::size_t size = 2;
  for (const Piece& piece : board.pieces) {
    men = men << 8 | static_cast<unsigned char>(piece.letter);
    if (piece.letter == 0) continue;
    // An en passant right all but fixes the pawns, so they go into the key and leave a small array.
    if (board.passed >= 0 && is_pawn(piece.letter)) {
      men = men << 6 | static_cast<unsigned char>(piece.square);
    } else {
      squares = squares * 64 + piece.square;
      size *= 64;
    }
  }
  men = men << 7 | static_cast<unsigned>(board.passed + 1);
  if (last_men_ == nullptr || last_men_->first != men) last_men_ = &*nodes_.try_emplace(men, size).first;
  std::vector<std::uint32_t>& numbers = last_men_->second;
  if (numbers[squares] == 0) {
    boards_.push_back(board);
    numbers[squares] = static_cast<std::uint32_t>(boards_.size());
  }
  return numbers[squares] - 1;
}

Solver::Inflicted Solver::after_duck_moves(const Board& board, Values values) {
  for (const Piece& piece : board.pieces)
    if (piece.letter != 0) values[piece.square] = decided;
  const auto least = [&] {
    Value found = decided;
    for (int square = 0; square < 64; ++square) found = lower(found, values[square]);
    return found;
  };
  const Value worst = least();
  const auto square = static_cast<std::int16_t>(std::ranges::find(values, worst) - values.begin());
  values[square] = decided;
  return {worst, least(), square};
}

// Whether that changes anything.
bool Solver::store(std::size_t node, const Values& values) {
  const Inflicted fresh = rules_.duck() ? after_duck_moves(boards_[node], values) : Inflicted{values[no_duck]};
  return std::exchange(inflicted_[node], fresh) != fresh;
}

void Solver::expand(std::size_t node, std::vector<Successor>& scratch) {
  const Board board = boards_[node];
  const std::optional<Values> known = board.has_king(board.black_to_move) ? given_(board) : everywhere(-decided);
  solved_.push_back(!known);
  inflicted_.emplace_back();
  if (known) {
    store(node, *known);
  } else {
    rules_.list_successors(board, scratch);
    for (const Successor& next : scratch) {
      const bool resets =
          (next.converts && count_ != Count::to_mate) || (next.pawn_move && count_ == Count::to_zeroing);
      edges_.push_back({node_of(next.board), resets ? 1U : 0U});
      if (rules_.duck()) must_be_empty_.push_back(next.must_be_empty);
    }
  }
  first_edge_.push_back(edges_.size());
}

Value Solver::orthodox_value(std::size_t node) const {
  const Board& board = boards_[node];
  if (edges_of(node).empty()) return rules_.in_check(board, board.black_to_move) ? -decided : 0;
  Value counting = unreachable;
  Value resetting = unreachable;
  for (const Edge edge : edges_of(node)) {
    counting = std::min(counting, edge.resets != 0 ? unreachable : inflicted_[edge.target].worst);
    resetting = std::min(resetting, edge.resets != 0 ? inflicted_[edge.target].worst : unreachable);
  }
  return std::max(one_ply_earlier(counting, false), one_ply_earlier(resetting, true));
}

Values Solver::duck_values(std::size_t node) const {
  Values counting = everywhere(unreachable);
  Values resetting = counting;
  for (std::size_t edge = first_edge_[node]; edge < first_edge_[node + 1]; ++edge) {
    const Inflicted target = inflicted_[edges_[edge].target];
    const std::uint64_t must_be_empty = must_be_empty_[edge];
    Values& least = edges_[edge].resets != 0 ? resetting : counting;
    const Value without_this_move = least[target.worst_square];
    for (std::size_t rank = 0; rank < 8; ++rank) {
      const std::array<Value, 8>& barred = barred_in_rank[must_be_empty >> 8 * rank & 255];
      Value* const row = &least[8 * rank];
#pragma omp simd
      for (std::size_t file = 0; file < 8; ++file) row[file] = lower(row[file], higher(target.worst, barred[file]));
    }
    least[no_duck] = lower(least[no_duck], target.worst);
    if (target.next_worst != target.worst && (must_be_empty >> target.worst_square & 1) == 0)
      least[target.worst_square] = lower(without_this_move, target.next_worst);
  }
  Values best;
#pragma omp simd
  for (std::size_t square = 0; square < best.size(); ++square) {
    const Value value = higher(one_ply_earlier(counting[square], false), one_ply_earlier(resetting[square], true));
    best[square] = value == -unreachable ? decided : value;  // having no move wins
  }
  return best;
}

Values Solver::values(std::size_t node) const {
  return rules_.duck() ? duck_values(node) : everywhere(orthodox_value(node));
}

// Values only ever move away from a draw, so the order of the work does not change where they end.
// Every other node has had one visit since a node's last, so `changed_` holds just what is news to it.
bool Solver::sweep(bool first) {
  bool any = false;
  for (std::size_t node = size(); node-- > 0;) {
    bool news = first;
    for (const Edge edge : edges_of(node)) news |= changed_[edge.target] != 0;
    const bool changed = news && solved_[node] && store(node, values(node));
    changed_[node] = changed ? 1 : 0;
    any |= changed;
  }
  return any;
}

void Solver::solve(std::span<const Board> roots) {
  edges_.reserve(24 * roots.size());  // growing would take three times the memory
  for (const Board& root : roots) node_of(root);
  std::vector<Successor> scratch;
  for (std::size_t node = 0; node < size(); ++node) expand(node, scratch);
  changed_.resize(size());
  for (bool first = true; sweep(first);) first = false;
}

}  // namespace slow
