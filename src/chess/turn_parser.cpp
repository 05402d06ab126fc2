#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "chess/notation.h"

namespace ducktb {
namespace {

// What a turn's text says. Coordinates are SAN with a full origin and no letter.
struct WrittenTurn {
  char kind = 0;
  int from_file = -1;
  int from_rank = -1;
  Square to = no_square;
  char promotion = 0;
  bool castling = false;
  Square duck_from = no_square;
  Square duck = no_square;
};

// Each of these takes its part off the end of the text.
Square take_square(std::string_view& text) {
  if (text.size() < 2) return no_square;
  const Square square = parse_square(text.substr(text.size() - 2)).value_or(no_square);
  if (square != no_square) text.remove_suffix(2);
  return square;
}

void take_any(std::string_view& text, std::string_view marks) {
  while (!text.empty() && is_one_of(text.back(), marks)) text.remove_suffix(1);
}

int take_coordinate(std::string_view& text, char first) {
  if (text.empty() || text.back() < first || text.back() > first + 7) return -1;
  const int coordinate = text.back() - first;
  text.remove_suffix(1);
  return coordinate;
}

void take_promotion(std::string_view& text, WrittenTurn& written) {
  take_any(text, "+#!? ");
  if (text.empty() || !is_upper(to_upper(text.back())) || written.promotion != 0) return;
  written.promotion = to_upper(text.back());
  text.remove_suffix(1);
  take_any(text, "=");
}

bool read_castling(std::string_view text, Color mover, WrittenTurn& written) {
  take_any(text, "+#!? ");
  std::string leg = lower_case(text);
  std::ranges::replace(leg, '0', 'o');
  if (leg != "o-o" && leg != "o-o-o") return false;
  written.castling = true;
  written.to = king_home(mover) + (leg == "o-o" ? 2 : -2);
  return true;
}

bool read_piece_leg(std::string_view text, Color mover, WrittenTurn& written) {
  if (read_castling(text, mover, written)) return true;
  take_promotion(text, written);
  written.to = take_square(text);
  take_any(text, "x-:");
  written.from_rank = take_coordinate(text, '1');
  written.from_file = take_coordinate(text, 'a');
  if (text.size() == 1 && is_upper(text[0])) {
    written.kind = text[0];
    text = {};
  } else if (written.from_file < 0 || written.from_rank < 0) {
    written.kind = 'P';
  }
  return written.to != no_square && text.empty();
}

bool read_duck_leg(std::string_view text, WrittenTurn& written) {
  take_promotion(text, written);
  written.duck = take_square(text);
  written.duck_from = take_square(text);
  take_any(text, "@* ");
  return written.duck != no_square && text.empty();
}

class TurnReader {
 public:
  TurnReader(const Variant& variant, const Position& position, std::string_view text)
      : variant_(variant), position_(position), text_(trimmed(text)) {}

  Turn read_turn() {
    const Move move = read_move();
    return {move, find_duck(move)};
  }

  Move read_move() {
    const std::size_t gap = text_.find_first_of(",@");
    if (!read_piece_leg(text_.substr(0, gap), position_.to_move, written_) ||
        (gap != std::string_view::npos && !read_duck_leg(text_.substr(gap + 1), written_)))
      refuse(variant_.has_duck() ? "write a turn as e2e4,e4e5 or e4,e5" : "write a move as e2e4 or e4");
    if (game_end(variant_, position_) != GameEnd::none) refuse("the game is over");
    return find_move();
  }

 private:
  [[noreturn]] void refuse(std::string_view reason) const { throw IllegalTurn(text_, reason); }

  // Leaves the promotion aside.
  bool fits(const Move& move) const {
    const char kind = position_.slots[position_.index_at(move.from)].kind;
    return move.to == written_.to && (move.castling || !written_.castling) &&
           (written_.kind == 0 || written_.kind == kind) &&
           (written_.from_file < 0 || written_.from_file == file_of(move.from)) &&
           (written_.from_rank < 0 || written_.from_rank == rank_of(move.from)) &&
           (written_.kind != 'P' || written_.from_file >= 0 || !move.capture);
  }

  Move find_move() const {
    std::optional<Move> found;
    for (const Move& move : legal_moves(variant_, position_)) {
      if (!fits(move) || move.promotion != written_.promotion) continue;
      if (found) refuse("two men can go there; add the square that it comes from");
      found = move;
    }
    if (!found) refuse(why_no_move());
    return *found;
  }

  bool means_castling() const {
    const Square home = king_home(position_.to_move);
    return written_.castling ||
           (square_at(written_.from_file, written_.from_rank) == home &&
            contains(position_.kings(position_.to_move), home) && (written_.to == home + 2 || written_.to == home - 2));
  }

  std::string why_no_move() const {
    const auto is_meant = [&](const Move& move) { return fits(move); };
    const auto is_written = [&](const Move& move) { return fits(move) && move.promotion == written_.promotion; };
    const MoveList moves = piece_moves(variant_, position_);
    if (const Move* written = std::ranges::find_if(moves, is_written); written != moves.end()) {
      if (variant_.has_duck()) return "the Duck is in the way";
      return written->castling ? "the king may not castle out of, through or into check"
                               : "it leaves the king in check";
    }
    if (means_castling()) return "the right to castle is lost, or the way is not free";
    const Move* meant = std::ranges::find_if(moves, is_meant);
    if (meant == moves.end()) return fmt::format("{} has no such move", name_of(position_.to_move));
    if (meant->promotion == 0) return "it is not a promotion";
    const char pawn = position_.slots[position_.index_at(meant->from)].kind;
    return fmt::format("promote to one of {}", variant_.promotions(pawn, count(position_.kings(position_.to_move))));
  }

  Square find_duck(const Move& move) const {
    if (!variant_.has_duck()) {
      if (written_.duck != no_square) refuse("orthodox rules have no Duck");
      return no_square;
    }
    if (written_.duck == no_square) {
      if (!contains(position_.kings(~position_.to_move), move.to)) refuse("the Duck must move too, as in e2e4,e4e5");
      return move.from;
    }
    if (written_.duck_from != no_square && written_.duck_from != move.to && written_.duck_from != position_.duck)
      refuse(fmt::format("the Duck's leg must start on {}, where the piece lands", square_name(move.to)));
    if (written_.duck == position_.duck) refuse("the Duck may not stay where it is");
    if (!contains(duck_squares(variant_, position_, move), written_.duck)) refuse("the Duck needs an empty square");
    return written_.duck;
  }

  const Variant& variant_;
  const Position& position_;
  std::string_view text_;
  WrittenTurn written_;
};

}  // namespace

IllegalTurn::IllegalTurn(std::string_view text, std::string_view reason)
    : InputError(fmt::format("illegal move {}: {}", excerpt(text), reason)),
      reason_start_(std::string_view(what()).size() - reason.size()) {}

Move parse_move(const Variant& variant, const Position& position, std::string_view text) {
  return TurnReader(variant, position, text).read_move();
}

Turn parse_turn(const Variant& variant, const Position& position, std::string_view text) {
  return TurnReader(variant, position, text).read_turn();
}

}  // namespace ducktb
