#include <gtest/gtest.h>

#include "chess/fen.h"
#include "probe/best_moves.h"

namespace ducktb::testing {
namespace {

// These files stand for the tables that users already have: never build them anew to make this pass.
TEST(FormatVersion1, StillOpensAndAnswers) {
  const Variant variant;
  const Tablebase tables({DUCKTB_SOURCE_DIR "/tests/data/format-1"}, variant, Metric::dtm);
  const TableInfo& info = tables.table({"KR", "K"}).info();
  EXPECT_EQ(info.statistics[white].longest_win, 47);
  EXPECT_EQ(info.statistics[black].losses, 201816);
  EXPECT_EQ(info.sources.at("KvK"), tables.table({"K", "K"}).info().checksum);

  EXPECT_EQ(value_of(tables, parse_fen(variant, "8/8/8/8/8/k7/8/K*6 w")), Score::loss(2));
  EXPECT_EQ(value_of(tables, parse_fen(variant, "7k/6*1/8/8/8/8/8/KR6 b")), Score::loss(42));
  EXPECT_EQ(best_line(tables, parse_fen(variant, "8/8/8/8/8/2k5/*7/KR6 w")).size(), 47);
}

}  // namespace
}  // namespace ducktb::testing
