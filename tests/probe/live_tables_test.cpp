#include "probe/live_tables.h"

#include "../support/made_up_table.h"
#include "../support/tables.h"
#include "../support/temp_dir.h"

namespace ducktb::testing {
namespace {

std::filesystem::path write_table_of_x(const std::filesystem::path& dir, std::string_view piece, Metric metric) {
  TableInfo info = made_up_info("KXvK", variant_of(Rules::duck, {piece}));
  info.metric = metric;
  return write_made_up_table(dir, info);
}

std::string x_of(const LiveTables& live) {
  const PieceSet& pieces = live.current(Rules::duck).variant().pieces;
  return pieces.has('X') ? pieces['X'].betza() : "none";
}

TEST(LiveTables, FollowTheCustomPiecesOfAFolder) {
  const TempDir dir;
  const LiveTables live({dir / "later"}, {}, 1 << 20);
  EXPECT_EQ(x_of(live), "none");
  write_table_of_x(dir / "later", "X=WN", Metric::dtz);
  EXPECT_EQ(x_of(live), "WN");
  EXPECT_TRUE(live.current(Rules::duck).dtz.has({"KX", "K"}));
  EXPECT_FALSE(live.current(Rules::orthodox).variant().pieces.has('X'));

  // The main metric decides, and the table that is left over stands in nobody's way.
  const std::filesystem::path main = write_table_of_x(dir / "later", "X=W", Metric::dtm);
  EXPECT_EQ(x_of(live), "W");
  EXPECT_NO_THROW(live.current(Rules::duck).dtm.table({"KX", "K"}));
  EXPECT_FALSE(live.current(Rules::duck).dtz.has({"KX", "K"}));

  write_file(main, read_file(write_table_of_x(dir / "elsewhere", "X=F", Metric::dtm)));
  EXPECT_EQ(x_of(live), "F");
  EXPECT_NO_THROW(live.current(Rules::duck).dtm.table({"KX", "K"}).read_chunk(0));
}

TEST(LiveTables, KeepTheUsersOwnPiece) {
  const TempDir dir;
  const LiveTables live({dir.path()}, variant_of(Rules::duck, {"X=D"}).pieces, 1 << 20);
  write_table_of_x(dir.path(), "X=W", Metric::dtm);
  EXPECT_EQ(x_of(live), "D");
  EXPECT_THAT([&] { live.current(Rules::duck).dtm.table({"KX", "K"}); }, fails_with<BadTable>("--piece X=W"));
}

}  // namespace
}  // namespace ducktb::testing
