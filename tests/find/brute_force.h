#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "analysis/find/query.h"
#include "analysis/tactics.h"
#include "probe/best_moves.h"

namespace ducktb::testing {

// Answers a query by the filters' definitions: it tries every placement on the whole board with every Duck square.
class BruteForce {
 public:
  BruteForce(const Tablebase& tables, const Query& query)
      : tables_(tables), query_(query), table_(tables.table(query.material)) {
    Position position;
    for (const Color color : {white, black})
      for (const char kind : query.material.side(color)) position.add(kind, color, 0);
    place(position, 0, 0);
    std::ranges::sort(positions);
    positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
  }

  std::uint64_t placements = 0;
  std::vector<std::uint64_t> positions;  // by key_of, sorted

  // The same for all of a placement's images, and for no other.
  std::uint64_t key_of(const Position& position) const {
    std::uint64_t least = ~std::uint64_t{0};
    for (const Symmetry symmetry : table_.layout().symmetries()) {
      std::array<std::uint64_t, 4> men{};
      for (int at = 0; at < position.size; ++at) {
        const Man man = position.slots[at];
        men.at(at) = (man.kind * 2 + man.color) * 64 + symmetry(man.square);
      }
      std::ranges::sort(men);
      std::uint64_t key = position.to_move;
      for (const std::uint64_t man : men) key = key << 14 | man;
      least = std::min(least, key);
    }
    return least;
  }

  bool passes_by_entry(const Position& position) const {
    const auto stands = [&](const ManOnSquares& wanted) {
      return std::ranges::any_of(position.men(), [&](Man man) {
        return man.kind == wanted.kind && man.color == wanted.color && contains(wanted.squares, man.square);
      });
    };
    if (position.to_move != query_.side.value_or(position.to_move) || !std::ranges::all_of(query_.men, stands))
      return false;
    const Entry entry = tables_.stored_entry(position);
    return query_.accepts(entry.score) && (!query_.zugzwang || entry.score.is_loss()) &&
           (!query_.duck_decides || result_name(entry.score) != result_name(entry.second));
  }

  // With the Duck where it stands.
  bool shows(const Position& position) const {
    const Score score = tables_.stored_entry(position).score;
    const Score value = value_of(tables_, position);
    const bool any_square = (query_.zugzwang || query_.quiet) && !query_.only_move && !query_.only_duck;
    if (any_square ? value.reset() != score.reset() || !query_.accepts(value) : value != score) return false;
    return (!query_.zugzwang || other_side_cannot_win(position)) && keeps_narrowly(position, value) &&
           (!query_.quiet || is_quiet_there(position, score));
  }

 private:
  bool other_side_cannot_win(Position position) const {
    position.to_move = ~position.to_move;
    return !tables_.stored_entry(position).score.is_illegal() && !value_of(tables_, position).is_win();
  }

  bool keeps_narrowly(const Position& position, Score value) const {
    if (!query_.only_move && !query_.only_duck) return true;
    const auto keeps = [&](std::optional<Score> score) { return score && score->reset() == value.reset(); };
    int moves = 0;
    for (const RatedTurn& rated : rate_moves(tables_, position)) {
      if (!keeps(rated.score)) continue;
      ++moves;
      if (query_.only_duck && std::ranges::count_if(rate_duck_squares(tables_, position, rated.turn.move), keeps) != 1)
        return false;
    }
    return query_.only_move ? moves == 1 : moves > 0;
  }

  bool is_quiet_there(const Position& position, Score score) const {
    const Evaluator evaluator = tables_.evaluator();
    std::optional<Color> underdog = underdog_of(table_.info().statistics);
    if (underdog && !query_.material.is_canonical()) underdog = ~*underdog;
    if (!is_quiet(tables_.variant(), evaluator, position, score, underdog)) return false;
    if (position.duck == no_square || score.is_loss() || (score.is_draw() && underdog != position.to_move)) return true;
    const TacticSearch search(tables_.variant(), evaluator, position.to_move, score);
    return contains(search.failures(position, quick_tactic_moves), position.duck);
  }

  bool meets(Position position) const {
    if (!passes_by_entry(position)) return false;
    if (!query_.needs_search()) return true;
    if (!tables_.variant().has_duck()) return shows(position);
    for (const Square duck : SquaresOf(~position.occupied())) {
      position.duck = duck;
      if (shows(position)) return true;
    }
    return false;
  }

  // NOLINTNEXTLINE(misc-no-recursion): one level for each man
  void place(Position& position, int next, Bitboard taken) {
    if (next == position.size) {
      for (const Color side : {white, black}) {
        position.to_move = side;
        if (!meets(position)) continue;
        ++placements;
        positions.push_back(key_of(position));
      }
      return;
    }
    Man& man = position.slots[next];
    const auto is_like = [&](auto other) { return other.kind == man.kind && other.color == man.color; };
    Bitboard squares = ~taken & (is_pawn(man.kind) ? 0x00ffffffffffff00 : all_squares);
    if (next > 0 && is_like(position.slots[next - 1])) squares &= bit(position.slots[next - 1].square) - 1;
    if (std::ranges::count_if(position.men(), is_like) == 1)
      for (const ManOnSquares& wanted : query_.men) squares &= is_like(wanted) ? wanted.squares : all_squares;
    for (const Square square : SquaresOf(squares)) {
      man.square = static_cast<std::uint8_t>(square);
      place(position, next + 1, taken | bit(square));
    }
  }

  const Tablebase& tables_;
  const Query& query_;
  const TableFile& table_;
};

}  // namespace ducktb::testing
