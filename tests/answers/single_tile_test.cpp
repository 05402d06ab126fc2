// Tables of six and seven men are too large to build here. So one tile is set up and solved as a rank would do it,
// with made-up values for all that it reads, and compared with the scalar merge over the same values.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "../support/tables.h"
#include "../support/temp_dir.h"
#include "builder/set_up/set_up.h"
#include "builder/solve/batch.h"
#include "chess/fen.h"
#include "made_up_tables.h"
#include "platform/resources.h"

namespace ducktb::testing {
namespace {

struct TileCase {
  const char* material;
  Color attacker;
  Squares squares;  // none means orthodox rules
  int outer_men;
  std::optional<Color> outer_captor = {};  // the one side whose outer man can take another
};

void PrintTo(const TileCase& each, std::ostream* out) { *out << each.material; }

bool is_on_long_diagonal(Man man) {
  return file_of(man.square) == rank_of(man.square) || file_of(man.square) == 7 - rank_of(man.square);
}

struct OwnerOfOneTile final : Team {
  Range own_range(std::uint64_t /*items*/) const override { return {tile, tile + 1}; }
  std::uint64_t tile = 0;
};

class SingleTile : public ::testing::TestWithParam<TileCase> {
 protected:
  SingleTile() {
    for (std::mt19937 random(4); !has_the_captures(white) || !has_the_captures(black);)
      team_.tile = random() % tiling_.tiles_per_placement();
  }

  bool has_the_captures(Color to_move) const {
    const TileId id{placement_, static_cast<std::uint32_t>(team_.tile), to_move};
    const TileShape shape = tiling_.shape(id);
    if (team_.tile == 0 || shape.outer_men_overlap()) return false;
    const auto outer_kings = std::span(shape.men).first(tiling_.order().outer_kings);
    if (tiling_.order().folds_like_pieces && std::ranges::any_of(outer_kings, is_on_long_diagonal)) return false;
    std::vector<Link> links;
    tiling_.list_links(id, shape, links);
    const auto spoils_it = [&](const Link& link) {
      return link.outer_victim >= 0 && shape.men[link.outer_victim].kind == 'K';
    };
    if (tiling_.order().folds_like_pieces && std::ranges::any_of(links, spoils_it)) return false;
    const auto captures = [](const Link& link) {
      return link.outer_victim >= 0 && link.kind == Link::Kind::same_pawns;
    };
    return std::ranges::any_of(links, captures) == (GetParam().outer_captor == to_move);
  }

  Bytes made_up_track(const Node& node) const {
    TrackBuilder track(role_of(node.id.side(), attacker_));
    for (int row = 0; row < node.shape.rows(); ++row) {
      Position position = node.shape.position(row, 0);
      for (const Square lane : SquaresOf(node.shape.positions(row))) {
        position.slots[position.size - 1].square = lane;
        if (const Entry entry = tables_.stored_entry(position); !entry.score.is_illegal()) track.add(row, lane, entry);
      }
    }
    return track.finish();
  }

  void fill_journal(const TileGraph& graph, Color to_move, Journal& journal) {
    std::set<std::uint64_t> jobs;
    for (const Node& node : graph.nodes()) {
      if (node.id.side() == to_move) continue;
      if (node.kind != Node::Kind::exit) journal.append(stages_.solved_key(node.id, attacker_), made_up_track(node));
      if (node.kind != Node::Kind::earlier) jobs.insert(node.id.tile);
    }
    std::uint32_t stage = 0;
    while (stages_.placements(stage).front() != placement_) ++stage;
    const ducktb::SetUp set_up(tiling_, stages_, stage, chunks_, journal);
    for (const std::uint64_t job : jobs) set_up.run(job);
  }

  Values solve(Color to_move) {
    const TempDir dir;
    Journal journal(dir / "work", 0, 256 << 20);
    Tasks tasks({}, "");
    const Workshop workshop{team_, tasks, journal, stages_, [] { return false; }};
    Batch batch(tiling_, std::array{placement_}, {1 << 30, 1 << 30, true, GetParam().squares}, workshop);
    const NodeIndex node = batch.nodes_of(to_move).front();
    const Journal::Key key = stages_.solved_key(batch.graph()[node].id, attacker_);
    run_on_threads(1, [&] {
      fill_journal(batch.graph(), to_move, journal);
      for (int ply = 0; ply <= MadeUpTables::most_plies + 1; ++ply) {
        batch.start(attacker_, ply - 1);
        if (Bytes record; batch.record_pass(node, ply, all_squares, record)) journal.append(key, record);
        batch.store().drop_all();
      }
    });
    Values values;
    values.reset(std::size_t{64} * tiling_.rows());
    paint(journal.read(key), role_of(to_move, attacker_), variant_.rules, values, 0);
    if (!variant_.has_duck()) values.second = values.score;
    return values;
  }

  const Color attacker_ = GetParam().attacker;
  const Variant variant_ = variant_of(GetParam().squares == Squares::none ? Rules::orthodox : Rules::duck);
  const Tiling tiling_{variant_, Metric::dtm, Material::parse(variant_, GetParam().material).canonical()};
  const Stages stages_{tiling_};
  const std::uint32_t placement_ = tiling_.layout().pawns() == 0 ? 0 : 13;  // on b5, from where it cannot promote
  const MadeUpTables tables_{variant_, tiling_.layout().material(), attacker_};
  ChunkCache cache_{512 << 20};
  SuccessorChunks chunks_{tables_, cache_, tiling_};
  OwnerOfOneTile team_;
};

TEST_P(SingleTile, AgreesWithTheScalarMerge) {
  for (const Color to_move : {white, black}) {
    const TileShape shape = tiling_.shape({placement_, static_cast<std::uint32_t>(team_.tile), to_move});
    ASSERT_EQ(shape.outer(), GetParam().outer_men);
    const Values values = solve(to_move);
    const auto attackers_part = [&](Score score) {
      return (to_move == attacker_ ? score.is_win() : score.is_loss()) ? score : Score::draw();
    };
    int decided = 0;
    int exceptions = 0;
    for (int offset = 0; offset < 64 * shape.rows(); offset += shape.inner == 3 ? 23 : 1) {
      if (!contains(shape.positions(offset / 64), offset % 64)) continue;
      const Position position = shape.position(offset / 64, offset % 64);
      // With both kings on one, the index has a position twice, and its made-up values differ.
      const auto stays_there = [&](Man man) {
        return man.kind == 'K' && man.color != to_move && is_on_long_diagonal(man);
      };
      if (tiling_.order().folds_like_pieces && std::ranges::any_of(position.men(), stays_there)) continue;
      const Entry merged = Evaluator(variant_, Metric::dtm, tables_).derive(position);
      if (merged.score.is_illegal()) continue;
      const Entry expected = Entry::of(attackers_part(merged.score), attackers_part(merged.second), merged.square);
      ASSERT_EQ(values.get(offset), expected) << to_fen(position);
      decided += expected.score.is_draw() ? 0 : 1;
      exceptions += expected.has_exception() ? 1 : 0;
    }
    EXPECT_GT(decided, 20) << to_fen(shape.position(0, 0));
    EXPECT_EQ(exceptions > 20, variant_.has_duck());
  }
}

// Like pieces as block man and line man; one king outer and one inner; then outer pieces, like ones held once, and a
// pawn.
INSTANTIATE_TEST_SUITE_P(, SingleTile,
                         ::testing::Values(TileCase{"KBBvKN", white, Squares::packed, 2},
                                           TileCase{"KRPvKR", white, Squares::direct, 2},
                                           TileCase{"KRPvKR", black, Squares::packed, 2},
                                           TileCase{"KRNvKBN", white, Squares::packed, 3, white},
                                           TileCase{"KRNvKBN", white, Squares::packed, 3, black},
                                           TileCase{"KRNvKBN", black, Squares::packed, 3, black},
                                           TileCase{"KRNvKBN", white, Squares::none, 3, black},
                                           TileCase{"KRRvKBN", white, Squares::packed, 3},
                                           TileCase{"KNNNvKQ", white, Squares::packed, 3},
                                           TileCase{"KRPvKRN", black, Squares::packed, 3},
                                           TileCase{"KRRNvKBN", white, Squares::packed, 4, black},
                                           TileCase{"KRBNvKRN", black, Squares::packed, 4, black}));

}  // namespace
}  // namespace ducktb::testing
