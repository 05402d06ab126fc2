#include "analysis/tactics.h"

#include <algorithm>
#include <vector>

namespace ducktb {
namespace {

bool converts(const Move& move) { return move.capture || move.promotion != 0; }

Move plain_move(Square from, Square to, Bitboard path, bool capture) {
  Move move{};
  move.blockers = path | (capture ? 0 : bit(to));
  move.from = static_cast<std::uint8_t>(from);
  move.to = static_cast<std::uint8_t>(to);
  move.capture = capture;
  return move;
}

// Under Duck rules there is no check, so the opponent has the same moves against a queen as against a rook or bishop,
// whose moves she can copy. They would gain only by being stalemated, and no Duck can do that to a side of three men.
bool queen_does_as_well(const Position& position, const Move& move) {
  return (move.promotion == 'R' || move.promotion == 'B') && count(position.occupied(position.to_move)) <= 3;
}

// NOLINTBEGIN(misc-no-recursion): as deep as the tactic is long
// One search, from one position.
class TacticTree {
 public:
  // If `hopeful`, every promotion goes the attacker's way, and no table is asked about it.
  TacticTree(const Variant& variant, const Evaluator& evaluator, Color attacker, Score goal, int moves, bool hopeful)
      : variant_(variant),
        evaluator_(evaluator),
        attacker_(attacker),
        goal_(goal),
        hopeful_(hopeful),
        known_(moves < 3 ? 0 : known_positions) {}

  // To the caller, failing on `excused` alone is as good as not failing, and so the answer may be 0 for that.
  Bitboard failures(const Position& position, int moves, Bitboard excused = 0) {
    if (known_.empty() || moves == 0 || position.to_move == attacker_ || position.passed != no_square)
      return search({position, moves, excused});
    // The attacker's moves often transpose. No man is taken on the way, so the squares tell positions apart.
    auto key = static_cast<std::uint64_t>(moves << 7 | lowest(excused));
    for (const Man& man : position.men()) key = key << 6 | man.square;
    Known& known = known_[key % known_positions];
    if (known.key != key) known = {key, search({position, moves, excused})};
    return known.failures;
  }

 private:
  struct Node {
    const Position& position;
    int moves;
    Bitboard excused;
    Bitboard failing = 0;  // by the moves that have been tried

    bool is_settled() const { return (failing & ~excused) == 0; }
  };
  struct Known {
    std::uint64_t key = 0;
    Bitboard failures = 0;
  };
  static constexpr std::size_t known_positions = 2039;

  Bitboard search(Node node) {
    if (!variant_.has_duck()) return fails_in_chess(node.position, node.moves) ? all_squares : 0;
    if (node.moves == 0) return 0;
    try_duck_moves(node);
    return node.is_settled() ? 0 : node.failing;
  }

  bool fails_with(Color mover, Score score) const {
    const Score result = score.reset();
    if (mover == attacker_) return result < (goal_.is_win() ? Score::win(0) : Score::draw());
    return goal_.is_win() ? result.is_loss() : !result.is_win();
  }

  // The failures of the move's target. Only their count matters, and the square if there is just one.
  Bitboard failures_after(const Position& position, const Move& move, int moves, Bitboard excused = 0) {
    const bool attacking = position.to_move == attacker_;
    if (hopeful_ && move.promotion != 0) return attacking ? all_squares : 0;
    const Position target = play(variant_, position, move);
    if (!converts(move)) return failures(target, attacking ? moves - 1 : moves, excused);
    const Entry entry = evaluator_.entry(target);
    if (fails_with(target.to_move, entry.second)) return all_squares;
    return fails_with(target.to_move, entry.score) ? bit(entry.square) : 0;
  }

  // A move does not get its way with the Duck in its path, or on its target's only failure, which it has to leave.
  void try_move(Node& node, const Move& move) {
    const Bitboard open = node.failing & ~move.blockers;
    if (open == 0 || node.is_settled() || queen_does_as_well(node.position, move)) return;
    const Bitboard reply = failures_after(node.position, move, node.moves, more_than_one(open) ? 0 : open);
    if (reply != 0) node.failing &= move.blockers | (more_than_one(reply) ? 0 : reply);
  }

  // Most positions of a search come here, and need no list of moves.
  void try_conversions(Node& node, Bitboard occupied) {
    const Bitboard enemies = node.position.occupied(~attacker_);
    for (const Man& man : node.position.men()) {
      if (man.color != attacker_) continue;
      const PieceType& piece = variant_.pieces[man.kind];
      const bool promotes = is_pawn(man.kind) && relative_rank(man.color, man.square) == 6;
      const Bitboard targets = (piece.threats(man.color, man.square) & enemies) | (promotes ? ~occupied : 0);
      if (targets == 0) continue;
      for (const Step& step : piece.steps_from(man.color, man.square)) {
        const bool capture = contains(enemies, step.to);
        if (!contains(targets, step.to) || !allows(step.mode, capture) || (step.path & occupied) != 0) continue;
        Move move = plain_move(step.from, step.to, step.path, capture);
        if (!promotes) try_move(node, move);
        for (const char kind : promotes ? variant_.promotions(man.kind, 1) : "") {
          move.promotion = kind;
          try_move(node, move);
        }
      }
    }
  }

  void try_duck_moves(Node& node) {
    const Position& position = node.position;
    const bool attacking = position.to_move == attacker_;
    const bool last_move = attacking && node.moves == 1;
    const Bitboard occupied = position.occupied();
    const Square king = lowest(position.kings(position.to_move));
    const Bitboard steps = neighbours(king) & ~occupied;
    node.failing = ~occupied;
    // With two steps for his king, no Duck leaves him without a move.
    if (last_move && more_than_one(steps) && position.passed == no_square) return try_conversions(node, occupied);
    // Two steps of the defender's king nearly always do.
    for (const Square to : SquaresOf(attacking ? 0 : steps)) {
      try_move(node, plain_move(king, to, 0, false));
      if (node.is_settled()) return;
    }

    const MoveList list = piece_moves(variant_, position);
    Bitboard stalemating = all_squares;
    for (const Move& move : list) stalemating &= move.blockers;
    node.failing &= ~stalemating;
    // A capture is soon tried, since no search follows it.
    for (const Move& move : list)
      if (move.capture || (attacking && converts(move))) try_move(node, move);
    for (const Move& move : list)
      if (!last_move && !converts(move) && (attacking || move.from != king)) try_move(node, move);
    for (const Move& move : list)
      if (!attacking && !move.capture && converts(move)) try_move(node, move);
  }

  // A move is tested for check only when its turn comes, and most never do.
  bool fails_in_chess(const Position& position, int moves) {
    const Color mover = position.to_move;
    const bool attacking = mover == attacker_;
    // The attacker's last move counts if it mates. A last move that stalemates is too rare to look for.
    if (moves == 0 && !in_check(variant_, position, mover)) return false;

    const MoveList list = piece_moves(variant_, position);
    bool has_move = false;
    for (const bool converting : {attacking, !attacking}) {
      for (const Move& move : list) {
        if (converts(move) != converting) continue;
        const Position target = play(variant_, position, move);
        if (has_move && attacking && moves == 1 && !converting && !in_check(variant_, target, ~mover)) continue;
        if (in_check(variant_, target, mover)) continue;
        if (moves == 0 || failures_after(position, move, moves) != 0) return false;
        has_move = true;
      }
    }
    return has_move || fails_with(mover, no_move_score(variant_, position));
  }

  const Variant& variant_;
  const Evaluator& evaluator_;
  Color attacker_;
  Score goal_;
  bool hopeful_;
  std::vector<Known> known_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Bitboard TacticSearch::failures(const Position& position, int moves) const {
  return TacticTree(variant_, evaluator_, attacker_, goal_, moves, false).failures(position, moves);
}

bool TacticSearch::succeeds(const Position& position, int moves) const {
  const auto succeeds_if = [&](bool hopeful) {
    const Bitboard failing =
        TacticTree(variant_, evaluator_, attacker_, goal_, moves, hopeful).failures(position, moves);
    return (failing == 0) == (position.to_move == attacker_);
  };
  // Promotions lead all over tables as large as this one, which are slow to read. Most tactics fail without them.
  const bool may_promote = std::ranges::any_of(position.men(), [&](const Man& man) {
    return is_pawn(man.kind) && relative_rank(man.color, man.square) + moves >= 7;
  });
  return (!may_promote || succeeds_if(true)) && succeeds_if(false);
}

std::optional<Color> underdog_of(const Statistics& statistics) {
  const auto won_by = [&](Color color) { return statistics[color].wins + statistics[~color].losses; };
  if (won_by(white) == won_by(black)) return std::nullopt;
  return won_by(white) < won_by(black) ? white : black;
}

bool is_quiet(const Variant& variant, const Evaluator& evaluator, const Position& position, Score score,
              std::optional<Color> underdog) {
  if (score.is_draw() && !underdog) return !legal_moves(variant, position).empty();
  const Color attacker = score.is_draw() ? *underdog : score.is_win() ? position.to_move : ~position.to_move;
  const TacticSearch search(variant, evaluator, attacker, score.is_draw() ? Score::draw() : Score::win(0));
  // Most tactics are short, and a short search is far cheaper.
  for (int moves = 1; moves <= quick_tactic_moves; ++moves)
    if (search.succeeds(position, moves)) return false;
  return true;
}

}  // namespace ducktb
