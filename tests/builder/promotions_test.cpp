#include "builder/set_up/promotions.h"

#include <gtest/gtest.h>

#include "chess/fen.h"
#include "chess/moves.h"

namespace ducktb {
namespace {

std::string white_promotions(std::string_view name, const Variant& variant = {}, char pawn = 'P') {
  return promotions_that_count(variant, Material::parse(variant, name), white, pawn);
}

bool is_stalemate(std::string_view fen, const Variant& variant = {}) {
  const Position position = parse_fen(variant, fen);
  return std::ranges::all_of(piece_moves(variant, position),
                             [&](const Move& move) { return contains(move.blockers, position.duck); });
}

TEST(Promotions, LeaveOutWhatAQueenCanCopy) {
  for (const std::string_view name : {"KPvK", "KPPvKP", "KQPPvK", "KNPPvKR", "KRPvKPPP"})
    EXPECT_EQ(white_promotions(name), "QN") << name;
}

TEST(Promotions, KeepAPieceWhoseSideCanBeStalemated) {
  EXPECT_TRUE(is_stalemate("5*RK/6PP/8/8/8/8/8/k7 w"));
  EXPECT_TRUE(is_stalemate("6BK/5*PP/8/8/8/8/8/k7 w"));
  EXPECT_EQ(white_promotions("KPPPvK"), "QRBN");
  EXPECT_EQ(white_promotions("KQPPPvK"), "QRBN") << "the queen may be taken";
}

TEST(Promotions, CountAFairyPieceAsAWall) {
  Variant variant;
  variant.pieces.define("X=fW");
  EXPECT_TRUE(is_stalemate("6XK/6*R/7P/8/8/8/8/k7 w", variant));
  EXPECT_EQ(white_promotions("KXPPvK", variant), "QRBN");
}

TEST(Promotions, AreAllKeptWithChecksOrWithoutAQueen) {
  EXPECT_EQ(white_promotions("KPvK", {Rules::orthodox, {}}), "QRBN");
  EXPECT_EQ(white_promotions("KHvK", {}, 'H'), "GWLC");
}

}  // namespace
}  // namespace ducktb
