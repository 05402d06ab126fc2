#include "slow_solver.h"

#include <algorithm>
#include <bit>

namespace slow {
namespace {

constexpr Value nothing_yet = -2 * decided;

Values everywhere(Value value) {
  Values values;
  values.fill(value);
  return values;
}

// What the opponent's value is worth one ply earlier. A result beyond the 50-move rule is a draw.
inline Value one_ply_earlier(Value value, bool resets, Value least_decisive) {
  const auto size = static_cast<Value>(resets ? decided - 1 : (value < 0 ? -value : value) - 1);
  return static_cast<Value>(value == 0 || size < least_decisive ? 0 : value < 0 ? size : -size);
}

}  // namespace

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
  std::vector<std::uint32_t>& numbers = nodes_[men << 7 | static_cast<unsigned>(board.passed + 1)];
  if (numbers.empty()) numbers.resize(size);
  if (numbers[squares] == 0) {
    boards_.push_back(board);
    numbers[squares] = static_cast<std::uint32_t>(boards_.size());
  }
  return numbers[squares] - 1;
}

Values Solver::after_duck_moves(const Board& board, const Values& values) const {
  if (!rules_.duck()) return values;
  Values allowed = values;
  for (const Piece& piece : board.pieces)
    if (piece.letter != 0) allowed[piece.square] = decided;
  // The least of the squares before each, and then of those after it.
  Values inflicted{};
  Value least = decided;
  for (int square = 0; square < 64; ++square) {
    inflicted[square] = least;
    least = std::min(least, allowed[square]);
  }
  inflicted[no_duck] = least;
  least = decided;
  for (int square = 63; square >= 0; --square) {
    inflicted[square] = std::min(inflicted[square], least);
    least = std::min(least, allowed[square]);
  }
  return inflicted;
}

bool Solver::store(std::size_t node, const Values& values) {
  const std::span<const Value> fresh(&values[first_lane()], lanes());
  const std::span<Value> kept(&inflicted_[node * lanes()], lanes());
  if (std::ranges::equal(fresh, kept)) return false;
  std::ranges::copy(fresh, kept.begin());
  return true;
}

void Solver::expand(std::size_t node, std::vector<Successor>& scratch) {
  const Board board = boards_[node];
  const std::optional<Values> known = board.has_king(board.black_to_move) ? given_(board) : everywhere(-decided);
  solved_.push_back(!known);
  inflicted_.resize(inflicted_.size() + lanes());
  if (known) {
    store(node, after_duck_moves(board, *known));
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

Values Solver::values(std::size_t node) const {
  const Value least_decisive = count_ == Count::to_zeroing ? decided - 100 : 1;
  const std::size_t width = lanes();
  Values best = everywhere(nothing_yet);
  Value* const own = &best[first_lane()];
  Values worth;
  for (std::size_t edge = first_edge_[node]; edge < first_edge_[node + 1]; ++edge) {
    const Value* const target = &inflicted_[edges_[edge].target * width];
    const bool resets = edges_[edge].resets != 0;
#pragma omp simd
    for (std::size_t lane = 0; lane < width; ++lane)
      worth[lane] = one_ply_earlier(target[lane], resets, least_decisive);
    for (std::uint64_t rest = rules_.duck() ? must_be_empty_[edge] : 0; rest != 0; rest &= rest - 1)
      worth[std::countr_zero(rest)] = nothing_yet;
#pragma omp simd
    for (std::size_t lane = 0; lane < width; ++lane) own[lane] = std::max(own[lane], worth[lane]);
  }
  if (rules_.duck()) {
    std::ranges::replace(best, nothing_yet, decided);
  } else if (*own == nothing_yet) {
    *own = rules_.in_check(boards_[node], boards_[node].black_to_move) ? -decided : 0;
  }
  return best;
}

// Values only ever move away from a draw, so the order of the work does not change where they end.
bool Solver::sweep(int pass) {
  constexpr std::size_t block = 1 << 14;
  std::vector<std::optional<Values>> fresh(block);
  const auto is_news = [&](Edge edge) { return changed_in_pass_[edge.target] >= pass - 1; };
  bool any = false;
  for (std::size_t first = 0; first < size(); first += block) {
    const std::size_t end = std::min(size(), first + block);
#pragma omp parallel for schedule(dynamic, 256)
    for (std::size_t node = first; node < end; ++node) {
      fresh[node - first].reset();
      if (!solved_[node]) continue;
      if (pass == 1 || std::any_of(edges_.data() + first_edge_[node], edges_.data() + first_edge_[node + 1], is_news))
        fresh[node - first] = after_duck_moves(boards_[node], values(node));
    }
    for (std::size_t node = first; node < end; ++node) {
      const std::optional<Values>& values = fresh[node - first];
      if (!values || !store(node, *values)) continue;
      changed_in_pass_[node] = static_cast<std::int16_t>(pass);
      any = true;
    }
  }
  return any;
}

void Solver::solve(std::span<const Board> roots) {
  for (const Board& root : roots) node_of(root);
  std::vector<Successor> scratch;
  for (std::size_t node = 0; node < size(); ++node) expand(node, scratch);
  changed_in_pass_.resize(size());
  int pass = 1;
  while (sweep(pass)) ++pass;
}

}  // namespace slow
