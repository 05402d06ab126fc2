#include "engine/game.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "chess/fen.h"
#include "chess/fen_fields.h"
#include "chess/notation.h"
#include "engine/castling.h"
#include "table/score.h"

namespace ducktb {
namespace {

bool same_position(const Position& a, const Position& b) {
  return a.to_move == b.to_move && a.duck == b.duck && a.passed == b.passed &&
         std::ranges::is_permutation(a.men(), b.men());
}

std::string end_reason(const Variant& variant, const Position& position, GameEnd end) {
  if (end == GameEnd::king_captured) return fmt::format("{} takes the king", name_of(~position.to_move));
  if (end == GameEnd::checkmate) return fmt::format("{} mates", name_of(~position.to_move));
  return variant.has_duck() ? fmt::format("{} has no move, and wins", name_of(position.to_move)) : "Stalemate";
}

}  // namespace

Game::Game(Variant variant, std::string_view fen) : variant_(std::move(variant)) {
  FenFields fields = split_fen(fen);
  const std::string castling = std::exchange(fields.castling, "");
  const Position start = parse_fen(variant_, fields);
  history_.push_back({start, parse_castling(start, castling)});
}

void Game::append(const Position& next) { history_.push_back({next, castling_left(next, history_.back().castling)}); }

void Game::play(const Turn& turn) { append(ducktb::play(variant_, position(), turn)); }

void Game::play(std::string_view turn) {
  if (const std::optional<Position> castled = play_castling(variant_, position(), history_.back().castling, turn)) {
    append(*castled);
  } else {
    play(parse_turn(variant_, position(), turn));
  }
}

bool Game::undo(std::size_t turns) {
  if (turns >= history_.size()) return false;
  history_.resize(history_.size() - turns);
  return true;
}

int Game::repetitions() const {
  return static_cast<int>(std::ranges::count_if(history_, [&](const Moment& moment) {
    return moment.castling == history_.back().castling && same_position(moment.position, position());
  }));
}

std::optional<Game::Result> Game::result() const {
  if (const GameEnd end = game_end(variant_, position()); end != GameEnd::none)
    return Result{game_result(variant_, position()), end_reason(variant_, position(), end)};
  if (position().clock >= fifty_move_plies) return Result{"1/2-1/2", "50-move rule"};
  if (repetitions() >= 3) return Result{"1/2-1/2", "Draw by repetition"};
  return std::nullopt;
}

}  // namespace ducktb
