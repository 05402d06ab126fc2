#include "chess/notation.h"
#include "generators.h"
#include "probe/best_moves.h"

namespace ducktb::testing {
namespace {

// Few values and few squares, so that ties and overlaps are common.
Score any_score() {
  const int pick = any_below(7);
  return pick == 0 ? Score::draw() : pick % 2 == 0 ? Score::win(pick) : Score::loss(pick);
}

MoveValue any_move_value(Bitboard busy_squares) {
  MoveValue move;
  move.common = any_score();
  move.exception = std::min(move.common, any_score());
  if (move.exception != move.common) move.placement = any_square(busy_squares);
  for (int blockers = any_below(8); blockers > 0; --blockers) move.blockers |= bit(any_square(busy_squares));
  return move;
}

Score best_with_duck_on(Square duck, const std::vector<MoveValue>& moves, Score no_move) {
  std::optional<Score> best;
  for (const MoveValue& move : moves) {
    if (contains(move.blockers, duck)) continue;
    best = std::max(best, std::optional(duck == move.placement ? move.exception : move.common));
  }
  return best.value_or(no_move);
}

TEST(Property, TheMergeEquals64SeparateMaxima) {
  check_property([] {
    const Bitboard busy = any_item(std::array<Bitboard, 3>{0x8000000000000007, 0x81000000000000ff, all_squares});
    const Bitboard empty = ~bit(any_square(busy));
    std::vector<MoveValue> moves(any_below(7));
    Merge merge(empty, Score::win(0));
    for (MoveValue& move : moves) merge.add(move = any_move_value(busy));

    std::vector<std::pair<Score, Square>> values;
    for (const Square duck : SquaresOf(empty)) {
      values.emplace_back(best_with_duck_on(duck, moves, Score::win(0)), duck);
      RC_ASSERT(merge.at(duck) == values.back().first);
    }
    std::ranges::sort(values);
    RC_ASSERT(merge.entry() == Entry::of(values[0].first, values[1].first, values[0].second));
  });
}

Position transformed(Position position, Symmetry symmetry, bool swap_colours) {
  for (Man& man : position.men())
    man = {man.kind, swap_colours ? ~man.color : man.color, static_cast<std::uint8_t>(symmetry(man.square))};
  if (swap_colours) position.to_move = ~position.to_move;
  position.duck = symmetry(position.duck);
  return position;
}

TEST(Property, AnIndexLeadsBackToItsPositionUpToSymmetry) {
  check_property([] {
    const Variant variant = any_variant();
    const Material material = any_material(variant, 5);
    RC_PRE(material.pawns() <= 3);
    const Position position = any_placement(variant, material);
    const Layout layout(variant, material.canonical());
    const std::optional<Location> location = layout.locate(position);
    if (!location) {
      RC_ASSERT(contains(neighbours(lowest(position.kings(white))), lowest(position.kings(black))));
      return;
    }
    RC_ASSERT(location->index < layout.size());
    const Position stored = layout.position_at(location->index).value_or(Position());
    RC_ASSERT(to_fen(stored) == to_fen(transformed(position, location->symmetry, !material.is_canonical())));
    RC_ASSERT(layout.locate(stored).value_or(Location{layout.size(), {}}).index == location->index);
  });
}

TEST(Property, FensAndMaterialsAreReadBackAsWritten) {
  check_property([] {
    const Variant variant = any_variant();
    const Material material = any_material(variant, 5);
    RC_ASSERT(Material::parse(variant, material.name()) == material);

    const Position start = any_placement(variant, any_material(variant, 16));
    const Position position = play(variant, start, any_turn(variant, start));
    RC_PRE(game_end(variant, position) != GameEnd::king_captured);
    const Position read = parse_fen(variant, to_fen(position));
    RC_ASSERT(std::ranges::is_permutation(read.men(), position.men()));
    RC_ASSERT(read.to_move == position.to_move && read.duck == position.duck && read.clock == position.clock);
    RC_ASSERT(read.passed == position.passed && read.passer == position.passer);
  });
}

TEST(Property, TurnsAreReadBackAsWrittenInEveryNotation) {
  check_property([] {
    const Variant variant = any_variant();
    Position position = any_placement(variant, any_material(variant, 16));
    for (int ply = 0; ply < 4 && game_end(variant, position) == GameEnd::none; ++ply) {
      const Turn turn = any_turn(variant, position);
      for (const std::string& text : {to_uci(turn), to_san(variant, position, turn), to_xboard(turn)}) {
        RC_LOG() << text << '\n';
        RC_ASSERT(parse_turn(variant, position, text) == turn);
      }
      position = play(variant, position, turn);
    }
  });
}

void expect_image_has_the_same_values(const Tablebase& tables, const Material& material) {
  const Variant& variant = tables.variant();
  Position position = any_placement(variant, material);
  if (variant.has_duck()) position.duck = any_square(~position.occupied());
  const bool swap_colours = any_below(2) == 1;
  const Symmetry mirror = any_item(tables.table(material).layout().symmetries());
  const Symmetry symmetry = swap_colours ? mirror.then(Symmetry::half_turn()) : mirror;
  const Position image = transformed(position, symmetry, swap_colours);
  RC_ASSERT(value_of(tables, image) == value_of(tables, position));
  RC_ASSERT(tables.stored_entry(image) == symmetry(tables.stored_entry(position)));
}

TEST(Property, ValuesAreUnchangedByMirroringAndByAColourSwap) {
  const std::vector<std::string_view> names = {"KvK", "KBvK", "KLvK", "KPvK", "KRvKR", "KNNvK"};
  for (const Rules rules : {Rules::duck, Rules::orthodox}) {
    const Variant variant = variant_of(rules);
    const Tablebase tables({shared_tables(names, variant)}, variant, Metric::dtm);
    check_property([&] { expect_image_has_the_same_values(tables, Material::parse(variant, any_item(names))); });
  }
}

bool same_men(const Position& a, const Position& b) {
  return a.to_move == b.to_move && std::ranges::equal(a.men(), b.men());
}

TEST(Property, UnmovesAreTheInverseOfQuietMoves) {
  check_property([] {
    const Variant variant = any_variant();
    const Position position = any_placement(variant, any_material(variant, 8));
    for (const Move& move : piece_moves(variant, position)) {
      if (move.capture || move.promotion != 0) continue;
      const Position after = play(variant, position, move);
      RC_ASSERT(std::ranges::count(unmoves(variant, after), move) == 1);
      RC_ASSERT(same_men(unplay(after, move), position));
    }
    for (const Move& move : unmoves(variant, position)) {
      const Position before = unplay(position, move);
      RC_ASSERT(std::ranges::count(piece_moves(variant, before), move) == 1);
      RC_ASSERT(same_men(play(variant, before, move), position));
    }
  });
}

}  // namespace
}  // namespace ducktb::testing
