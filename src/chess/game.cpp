#include "chess/game.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "chess/fen.h"
#include "chess/notation.h"

namespace ducktb {
namespace {

constexpr std::string_view drawn_score = "1/2-1/2";

GameResult won_by(Color winner, std::string_view deed) {
  return {winner == white ? "1-0" : "0-1", fmt::format("{} {}", name_of(winner), deed)};
}

// An en passant capture that would leave the king in check does not make a position another one.
Square usable_passed_square(const Variant& variant, const Position& position) {
  const bool usable =
      position.passed != no_square && std::ranges::any_of(legal_moves(variant, position), &Move::en_passant);
  return usable ? position.passed : no_square;
}

bool repeats(const Variant& variant, const Position& a, const Position& b) {
  return a.to_move == b.to_move && a.duck == b.duck && a.castling == b.castling &&
         std::ranges::is_permutation(a.men(), b.men()) &&
         usable_passed_square(variant, a) == usable_passed_square(variant, b);
}

}  // namespace

std::optional<GameResult> result_on_board(const Variant& variant, const Position& position) {
  const GameEnd end = game_end(variant, position);
  if (end == GameEnd::none) return std::nullopt;
  if (end != GameEnd::stalemate)
    return won_by(~position.to_move, end == GameEnd::checkmate ? "mates" : "takes the king");
  return variant.has_duck() ? won_by(position.to_move, "has no move, and wins") : GameResult{drawn_score, "Stalemate"};
}

Game::Game(Variant variant, std::string_view fen)
    : variant_(std::move(variant)), positions_{parse_game_fen(variant_, fen)} {}

void Game::set_variant(Variant variant) {
  check_position(variant, positions_.front());
  variant_ = std::move(variant);
}

void Game::play(const Turn& turn) {
  positions_.push_back(ducktb::play(variant_, position(), turn));
  turns_.push_back(turn);
}

void Game::play(std::string_view turn) { play(parse_turn(variant_, position(), turn)); }

bool Game::undo(std::size_t turns) {
  if (turns > turns_.size()) return false;
  turns_.resize(turns_.size() - turns);
  positions_.resize(turns_.size() + 1);
  return true;
}

// How often the position after so many plies had come by then. None comes again after a capture or a pawn move.
int Game::times_seen(std::size_t ply) const {
  const Position& seen = positions_[ply];
  int times = 1;
  for (std::size_t back = 2; back <= std::min<std::size_t>(ply, seen.clock); back += 2)
    times += repeats(variant_, positions_[ply - back], seen) ? 1 : 0;
  return times;
}

Claim Game::claim() const {
  const Claim open = position().clock >= fifty_move_plies ? Claim::fifty_moves
                     : times_seen(turns_.size()) >= 3     ? Claim::repetition
                                                          : Claim::none;
  return open != Claim::none && game_end(variant_, position()) == GameEnd::none ? open : Claim::none;
}

bool Game::has_repeated() const {
  const std::size_t plies = turns_.size();
  for (std::size_t back = 0; back < std::min<std::size_t>(plies, position().clock); ++back)
    if (times_seen(plies - back) > 1) return true;
  return false;
}

std::optional<GameResult> Game::result() const {
  const Claim open = claim();
  if (open == Claim::none) return result_on_board(variant_, position());
  return GameResult{drawn_score, open == Claim::fifty_moves ? "50-move rule" : "Draw by repetition"};
}

}  // namespace ducktb
