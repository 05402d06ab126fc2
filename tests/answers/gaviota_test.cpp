#include <gtb-probe.h>
#include <gtest/gtest.h>

#include "../support/tables.h"
#include "chess/fen.h"
#include "probe/best_moves.h"

namespace ducktb::testing {
namespace {

// Miguel Ballicora's tables, from Debian's package gaviotatb.
class Gaviota {
 public:
  Gaviota() : paths_(tbpaths_add(tbpaths_init(), DUCKTB_GAVIOTA_DIR)) {
    tb_init(0, tb_CP4, paths_);
    tbcache_init(std::size_t{16} << 20, 0);
  }
  ~Gaviota() {
    tbcache_done();
    tb_done();
    tbpaths_done(paths_);
  }
  Gaviota(const Gaviota&) = delete;
  Gaviota& operator=(const Gaviota&) = delete;

  static Score probe(const Position& position) {
    std::array<std::vector<unsigned>, 2> squares;
    std::array<std::vector<unsigned char>, 2> kinds;
    for (const Man& man : position.men()) {
      squares[man.color].push_back(man.square);
      kinds[man.color].push_back(static_cast<unsigned char>(tb_PAWN + std::string_view("PNBRQK").find(man.kind)));
    }
    for (const Color color : {white, black}) {
      squares[color].push_back(tb_NOSQUARE);
      kinds[color].push_back(tb_NOPIECE);
    }
    unsigned result = tb_UNKNOWN;
    unsigned plies = 0;
    if (tb_probe_hard(position.to_move == white ? tb_WHITE_TO_MOVE : tb_BLACK_TO_MOVE, tb_NOSQUARE, tb_NOCASTLE,
                      squares[white].data(), squares[black].data(), kinds[white].data(), kinds[black].data(), &result,
                      &plies) == 0)
      throw Error("Gaviota has no value for " + to_fen(position) + ": install the package gaviotatb");
    if (result == tb_DRAW) return Score::draw();
    const bool mover_mates = (result == tb_WMATE) == (position.to_move == white);
    return mover_mates ? Score::win(static_cast<int>(plies)) : Score::loss(static_cast<int>(plies));
  }

 private:
  const char** paths_;
};

TEST(GaviotaTables, AgreeOnEveryLegalThreeManPosition) {
  const Gaviota gaviota;
  const Variant variant = variant_of(Rules::orthodox);
  const Tablebase tables({shared_tables({"KPvK"}, variant)}, variant, Metric::dtm);
  std::uint64_t compared = 0;
  for (const char kind : std::string_view("QRBNP")) {
    for (int number = 0; number < 4 << 18; ++number) {
      Position position;
      position.add('K', white, number & 63);
      position.add('K', black, number >> 6 & 63);
      position.add(kind, (number >> 18 & 1) == 0 ? white : black, number >> 12 & 63);
      position.to_move = number >> 19 == 0 ? white : black;
      const bool misplaced_pawn = kind == 'P' && rank_of(position.slots[2].square) % 7 == 0;
      if (misplaced_pawn || count(position.occupied()) < 3 || in_check(variant, position, ~position.to_move)) continue;
      ASSERT_EQ(tables.stored_entry(position).score, Gaviota::probe(position)) << to_fen(position);
      ++compared;
    }
  }
  // The legal positions of orthodox-tables.tsv, for either colour.
  EXPECT_EQ(compared, 2 * (144508 + 175168 + 193284 + 205496 + 4 * 223944 + 163328 + 168024));
}

}  // namespace
}  // namespace ducktb::testing
