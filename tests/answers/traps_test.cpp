// Mistakes that a generator for Duck Chess invites, each with a position or a property that shows it.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "../support/tables.h"
#include "chess/fen.h"
#include "probe/best_moves.h"

namespace ducktb::testing {
namespace {

class Table {
 public:
  explicit Table(std::string_view name, Rules rules = Rules::duck, Metric metric = Metric::dtm)
      : tables({shared_tables({name}, variant_of(rules), metric)}, variant_of(rules), metric),
        file(tables.table(Material::parse(tables.variant(), name))) {}

  Position position(std::string_view fen) const { return parse_fen(tables.variant(), fen); }
  Score value(std::string_view fen) const { return value_of(tables, position(fen)); }
  Entry entry(std::string_view fen) const { return tables.evaluator().entry(position(fen)); }
  const SideStatistics& side(Color color) const { return file.info().statistics[color]; }

  // Seeded legal positions, with no Duck.
  std::vector<Position> sample(std::size_t size) const {
    std::mt19937_64 random(11);
    std::vector<Position> positions;
    while (positions.size() < size) {
      const std::optional<Position> drawn = file.layout().position_at(random() % file.layout().size());
      if (drawn && !tables.stored_entry(*drawn).score.is_illegal()) positions.push_back(*drawn);
    }
    return positions;
  }

  Tablebase tables;
  const TableFile& file;
};

TEST(Trap, DepthsNeitherWrapNorClamp) {
  EXPECT_EQ(Table("KPvK").side(black).longest_loss, 84);
  const Table deep("KNvKP");
  EXPECT_EQ(deep.side(black).longest_loss, 190);
  const char* const longest = "K5N1/8/3k1*2/8/p7/8/8/8 w";
  EXPECT_EQ(deep.value(longest), Score::win(189));
  EXPECT_EQ(best_line(deep.tables, deep.position(longest)).size(), 189);
}

TEST(Trap, BareKingsAreARealTable) {
  EXPECT_EQ(Table("KvK").value("8/8/8/8/8/k7/8/K*6 w"), Score::loss(2));
  EXPECT_EQ(Table("KBvK").side(white).longest_win, 59);
}

TEST(Trap, ABlockableKingCaptureWinsOnEveryOtherSquare) {
  const Table table("KQvKR");
  // With one square between, only the Duck on it saves the king, whether the mover then wins slowly or loses.
  const Entry winner = table.entry("7k/8/7Q/8/8/8/r7/4K3 w");
  EXPECT_EQ(winner.second, Score::win(1));
  EXPECT_EQ(winner.square, square_at(7, 6));
  EXPECT_TRUE(winner.score.is_win());
  int lost_unless_unblocked = 0;
  for (const Position& position : table.sample(20000)) {
    const Entry entry = table.tables.stored_entry(position);
    Bitboard saving = all_squares;
    for (const Move& move : piece_moves(table.tables.variant(), position))
      if (contains(position.kings(~position.to_move), move.to)) saving &= move.blockers;
    ASSERT_EQ(entry.second == Score::win(1), !more_than_one(saving)) << to_fen(position);
    lost_unless_unblocked += entry.score.is_loss() && entry.second == Score::win(1) ? 1 : 0;
  }
  EXPECT_GT(lost_unless_unblocked, 0);
}

TEST(Trap, ASquareThatBlocksEveryMoveWins) {
  const Table table("KPPvK");
  EXPECT_EQ(table.value("K*6/PP6/8/8/8/8/8/7k w"), Score::win(0));
  // So b8, though it stops every move, is not Black's best square for the Duck.
  const Entry entry = table.entry("K7/PP6/8/8/8/8/8/7k w");
  EXPECT_TRUE(entry.score.is_win());
  EXPECT_NE(entry.square, square_at(1, 7));
  EXPECT_EQ(entry, table.tables.evaluator().derive(table.position("K7/PP6/8/8/8/8/8/7k w")));
}

TEST(Trap, NoMoveAtAllIsAWinInNothing) {
  const Variant variant = variant_of(Rules::duck, {"Z=fW"});
  const Tablebase no_tables({}, variant, Metric::dtm);
  EXPECT_EQ(no_tables.evaluator().derive(parse_fen(variant, "KZ6/PP6/8/8/8/8/8/7k w")), Entry::uniform(Score::win(0)));
}

TEST(Trap, TheLoserMayBeTheOneWhoConverts) {
  const Table table("KQRvK", Rules::orthodox, Metric::dtc);
  EXPECT_EQ(table.value("k7/Q7/8/8/8/8/8/1R5K b"), Score::loss(1));
  EXPECT_GT(table.side(white).wins_by_plies.at(2), 0);
}

// With the Duck on a2 the king can only take a knight, next to the other king. No stored successor marks that loss.
TEST(Trap, AKingThatMustCaptureBesideTheOtherKingLosesAtTheReset) {
  for (const Metric metric : {Metric::dtc, Metric::dtz})
    EXPECT_EQ(Table("KNNvK", Rules::duck, metric).entry("8/8/8/8/8/8/1N6/kNK5 b"),
              Entry::of(Score::loss(1), Score::loss(6), square_at(0, 1)));
  // This index holds touching kings, but that of the table after the pawn's capture does not.
  EXPECT_EQ(Table("KNPvK", Rules::duck, Metric::dtc).entry("8/8/8/8/8/8/1P6/kNK5 b"),
            Entry::of(Score::loss(1), Score::loss(6), square_at(0, 1)));
}

TEST(Trap, OnlyEmptySquaresAreExceptions) {
  const Table table("KPvKP");
  for (const Position& position : table.sample(20000)) {
    const Entry entry = table.tables.stored_entry(position);
    ASSERT_FALSE(entry.has_exception() && contains(position.occupied(), entry.square)) << to_fen(position);
  }
  // En passant lands on an empty square, so the Duck can forbid it.
  EXPECT_EQ(table.value("K7/8/3*4/3pP3/8/8/8/7k w - d6"), table.value("K7/8/3*4/3pP3/8/8/8/7k w - -"));
}

TEST(Trap, TheSquareIsMirroredWithThePosition) {
  const Table table("KRvKN");
  int exceptions = 0;
  for (const Position& position : table.sample(1000)) {
    const Entry entry = table.tables.stored_entry(position);
    exceptions += entry.has_exception() ? 1 : 0;
    for (int image = 0; image < 2 * Symmetry::total; ++image) {
      const Symmetry symmetry(image / 2);
      const auto recoloured = [&](Color color) { return image % 2 == 0 ? color : ~color; };
      Position mirrored;
      mirrored.to_move = recoloured(position.to_move);
      for (const Man& man : position.men()) mirrored.add(man.kind, recoloured(man.color), symmetry(man.square));
      ASSERT_EQ(table.tables.stored_entry(mirrored), symmetry(entry)) << to_fen(mirrored);
      // Its captures lead into KRvK and KNvK, the latter with the colours swapped.
      ASSERT_EQ(table.tables.evaluator().derive(mirrored), symmetry(entry)) << to_fen(mirrored);
    }
  }
  EXPECT_GT(exceptions, 50);
}

TEST(Trap, AnEnPassantRightHasItsOwnEntry) {
  const Table table("KPvKP");
  const Evaluator evaluator = table.tables.evaluator();
  int changed = 0;
  for (Position position : table.sample(100000)) {
    for (const Move& move : piece_moves(table.tables.variant(), position)) {
      const Position after = play(table.tables.variant(), position, move);
      if (after.passed == no_square) continue;
      ASSERT_EQ(evaluator.entry(position), evaluator.derive(position)) << to_fen(position);
      changed += evaluator.entry(after) != table.tables.stored_entry(after) ? 1 : 0;
    }
  }
  EXPECT_GT(changed, 100);
}

TEST(Trap, AQuietPlyIsNotTheEnd) {
  // White's wins end at 15 plies, but a king that takes one queen holds out as long as in KQvK.
  const Table table("KQQvK");
  EXPECT_EQ(table.side(white).longest_win, 15);
  EXPECT_EQ(table.side(black).longest_loss, 24);
}

TEST(Trap, A1IsASquareLikeAnyOther) {
  const Table table("KNvK");
  int on_a1 = 0;
  for (Index index = 0; index < table.file.layout().size(); ++index) {
    std::optional<Position> position = table.file.layout().position_at(index);
    if (!position) continue;
    const Entry entry = table.tables.stored_entry(*position);
    ASSERT_EQ(entry, table.tables.evaluator().derive(*position)) << to_fen(*position);
    if (entry.square != 0) continue;
    ++on_a1;
    position->duck = 0;
    EXPECT_EQ(value_of(table.tables, *position), entry.score);
    EXPECT_GT(entry.given_duck_leaves(0), entry.score);
  }
  EXPECT_GT(on_a1, 0);
}

TEST(Trap, OnlyASideInCheckIsMated) {
  const Table table("KRvKB", Rules::orthodox);
  EXPECT_EQ(table.value("k6R/8/1K6/8/8/8/8/8 b"), Score::loss(0));
  EXPECT_EQ(table.value("k7/1R6/1K6/8/8/8/8/8 b"), Score::draw());
  EXPECT_EQ(table.value("kb5R/8/1K6/8/8/8/8/8 b"), Score::draw());  // the bishop is pinned
  EXPECT_EQ(table.entry("kb5R/8/1K6/8/8/8/8/8 b"), Entry{});
}

// Plays the best turns to the end, and checks each against the rules and against the value before it.
void expect_shortening(const Tablebase& tables, Position position) {
  const Variant& variant = tables.variant();
  Score score = value_of(tables, position);
  while (score.plies() > 0) {
    const std::optional<RatedTurn> best = best_turn(tables, position);
    ASSERT_TRUE(best && best->score == score) << to_fen(position);
    const Turn turn = best->turn;  // NOLINT(bugprone-unchecked-optional-access): asserted above
    const MoveList legal = legal_moves(variant, position);
    ASSERT_NE(std::ranges::find(legal, turn.move), legal.end()) << to_fen(position);
    const Square old_duck = position.duck;
    position = play(variant, position, turn);
    ASSERT_TRUE(!variant.has_duck() || (turn.duck != old_duck && contains(~position.occupied(), turn.duck)));
    score = score.is_win() ? Score::loss(score.plies() - 1) : Score::win(score.plies() - 1);
    ASSERT_EQ(value_of(tables, position), score) << to_fen(position);
  }
  const GameEnd lost = variant.has_duck() ? GameEnd::king_captured : GameEnd::checkmate;
  EXPECT_EQ(game_end(variant, position), score.is_win() ? GameEnd::stalemate : lost) << to_fen(position);
}

TEST(BestPlay, ShortensEveryWinByOnePlyATurn) {
  for (const Rules rules : {Rules::duck, Rules::orthodox}) {
    int games = 0;
    for (const char* name : {"KRvK", "KPvK", "KQvKR", "KBNvK", "KNvKP", "KPvKP", "KPPvK"}) {
      const Table table(name, rules);
      std::mt19937_64 random(5);
      for (Position position : table.sample(600)) {
        // The Duck often stands where it matters most.
        position.duck = table.tables.stored_entry(position).square;
        while (rules == Rules::duck && (position.duck == no_square || contains(position.occupied(), position.duck)))
          position.duck = static_cast<Square>(random() % 64);
        if (value_of(table.tables, position).is_draw()) continue;
        ASSERT_NO_FATAL_FAILURE(expect_shortening(table.tables, position));
        ++games;
      }
    }
    EXPECT_GT(games, 2500);
  }
}

}  // namespace
}  // namespace ducktb::testing
