#include <set>

#include "chess/fen.h"
#include "chess/notation.h"
#include "test_site.h"

namespace ducktb::web {
namespace {

class LichessApi : public SiteTest {
 protected:
  Json standard(const std::string& fen) { return json("/standard", {{"fen", fen}}); }
  Json duck(const std::string& fen) { return json("/duck", {{"fen", fen}}); }
};

std::set<std::string> keys_of(const Json& object) {
  std::set<std::string> keys;
  for (const auto& item : object.items()) keys.insert(item.key());
  return keys;
}

TEST_F(LichessApi, HasTheFieldsThatClientsRead) {
  add_tables({"KvK", "KRvK"}, Rules::orthodox);
  const Json reply = standard("k7/8/1K6/8/8/8/8/7R_w_-_-_0_1");
  std::set<std::string> fields{"checkmate", "stalemate",   "variant_win", "variant_loss", "insufficient_material",
                               "dtz",       "precise_dtz", "dtm",         "dtw",          "dtc",
                               "category",  "moves"};
  EXPECT_EQ(keys_of(reply), fields);
  fields.erase("moves");
  fields.insert({"uci", "san", "zeroing", "conversion"});
  EXPECT_EQ(keys_of(reply["moves"][0]), fields);
  EXPECT_EQ(reply["category"], "win");
  EXPECT_EQ(reply["dtm"], 1);
  EXPECT_EQ(reply["dtz"], nullptr);
  EXPECT_EQ(reply["moves"][0]["uci"], "h1h8");
  EXPECT_EQ(reply["moves"][0]["san"], "Rh8#");
  EXPECT_EQ(reply["moves"][0]["category"], "loss");
  EXPECT_EQ(reply["moves"][0]["checkmate"], true);
}

TEST_F(LichessApi, EachMoveHasTheValueOfThePositionThatItLeadsTo) {
  for (const Rules rules : {Rules::duck, Rules::orthodox}) {
    add_three_men(rules);
    const Variant variant = testing::variant_of(rules);
    const std::string path = rules == Rules::duck ? "/duck" : "/standard";
    for (const char* fen : {"8/8/8/4k3/8/8/8/R3K3 w", "8/8/8/3Rk3/8/8/8/4K3 b", "8/1P6/8/8/8/8/2k5/K7 w"}) {
      const Position position = parse_fen(variant, fen);
      const Json moves = json(path, {{"fen", fen}})["moves"];
      EXPECT_EQ(moves.size(), legal_moves(variant, position).size());
      Score previous = Score::loss(0);
      for (const Json& move : moves) {
        const Position after = play(variant, position, parse_turn(variant, position, move["uci"].get<std::string>()));
        const Json target = json(path, {{"fen", to_fen(after)}});
        EXPECT_EQ(move["dtm"], target["dtm"]) << move;
        EXPECT_EQ(move["category"], target["category"]) << move;
        const int dtm = move["dtm"];
        const Score score = dtm > 0 ? Score::win(dtm) : dtm < 0 ? Score::loss(-dtm) : Score::draw();
        EXPECT_GE(score, previous) << "out of order: " << move;
        previous = score;
      }
    }
  }
}

TEST_F(LichessApi, TheMainlineCountsDownToTheKingsCapture) {
  add_tables({"KvK", "KRvK"}, Rules::duck);
  const std::string fen = json("/api/longest", {{"material", "KRvK"}})["fen"];
  const Json reply = json("/duck/mainline", {{"fen", fen}});
  EXPECT_EQ(reply["dtm"], 47);
  EXPECT_EQ(reply["winner"], "w");
  ASSERT_EQ(reply["mainline"].size(), 47);
  for (int ply = 0; ply < 47; ++ply) EXPECT_EQ(reply["mainline"][ply]["dtm"], ply % 2 == 0 ? ply - 46 : 46 - ply);
  EXPECT_EQ(json("/duck/mainline", {{"fen", "k7/8/8/8/3*4/8/8/7K w"}}),
            Json::parse(R"({"dtz":null,"precise_dtz":null,"dtm":0,"mainline":[],"winner":null})"));
}

TEST_F(LichessApi, FlagsTheEndsOfGamesWithNoTable) {
  const Json stalemated = duck("K*6/PP6/8/8/8/8/8/7k w");
  EXPECT_EQ(stalemated["stalemate"], true);
  EXPECT_EQ(stalemated["variant_win"], true);
  EXPECT_EQ(stalemated["category"], "win");

  const Json capture = duck("k7/8/8/8/8/8/8/R3K2* w");
  EXPECT_EQ(capture["category"], "win");
  EXPECT_EQ(capture["moves"][0]["variant_loss"], true);
  EXPECT_EQ(capture["moves"][1]["category"], "unknown");

  EXPECT_EQ(standard("k6R/8/1K6/8/8/8/8/8 b")["checkmate"], true);
  const Json drawn = standard("k7/2Q5/1K6/8/8/8/8/8 b");
  EXPECT_EQ(drawn["stalemate"], true);
  EXPECT_EQ(drawn["variant_win"], false);
  EXPECT_EQ(drawn["category"], "draw");
}

TEST_F(LichessApi, MaterialIsInsufficientOnlyWhereNoMateExists) {
  for (const char* fen : {"k7/8/8/8/8/8/8/7K w", "k7/8/8/8/8/8/8/N6K w", "k6b/8/8/8/8/8/8/B6K w"}) {
    EXPECT_EQ(standard(fen)["insufficient_material"], true) << fen;
    EXPECT_EQ(standard(fen)["category"], "draw") << fen;
    EXPECT_EQ(duck(fen)["insufficient_material"], false) << fen;
  }
  for (const char* fen : {"k7/8/8/8/8/8/8/NN5K w", "k5b1/8/8/8/8/8/8/B6K w", "k6n/8/8/8/8/8/8/B6K w"})
    EXPECT_EQ(standard(fen)["insufficient_material"], false) << fen;
}

TEST_F(LichessApi, AMissingTableIsUnknownAndIsNotBuilt) {
  add_tables({"KvK", "KRvK"}, Rules::duck);
  const Parameters position{{"fen", "7k/8/8/n7/8/7*/8/R3K3 w"}};
  const Json reply = json("/duck", position);
  EXPECT_EQ(reply["dtm"], nullptr);
  EXPECT_THAT(reply["moves"][0]["san"].get<std::string>(), ::testing::StartsWith("Rxa5,"));
  EXPECT_EQ(reply["moves"][0]["category"], "loss");
  EXPECT_EQ(reply["moves"][1]["category"], "unknown");
  EXPECT_EQ(get("/duck/mainline", position).status, 404);
  EXPECT_EQ(json("/api/build", {{"material", "KRvKN"}})["state"], "none");

  const Parameters opening{{"fen", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1"}};
  for (const std::string path : {"/duck", "/standard"}) {
    EXPECT_EQ(json(path, opening)["category"], "unknown");
    EXPECT_EQ(json(path, opening)["moves"].size(), 20);
    EXPECT_EQ(get(path + "/mainline", opening).status, 404);
  }
}

TEST_F(LichessApi, ATableThatAppearsIsUsedAtOnce) {
  const std::string fen = "8/8/8/3Rk3/8/8/8/4K3 b";
  EXPECT_EQ(standard(fen)["category"], "unknown");
  add_tables({"KRvK"}, Rules::orthodox);
  EXPECT_EQ(standard(fen)["moves"][0]["dtm"], nullptr);  // the capture leads to KvK
  add_tables({"KvK"}, Rules::orthodox);
  EXPECT_EQ(standard(fen)["moves"][0]["dtm"], 0);
}

TEST_F(LichessApi, ADtzTableBringsTheFiftyMoveRule) {
  add_tables({"KvK", "KRvK"}, Rules::orthodox);
  const auto at_clock = [&](int clock) {
    return standard("k7/8/1K6/8/8/8/8/7R w - - " + std::to_string(clock) + " 90");
  };
  EXPECT_EQ(at_clock(99)["category"], "win");
  EXPECT_EQ(at_clock(100)["category"], "cursed-win");
  EXPECT_EQ(at_clock(98)["moves"][1]["category"], "maybe-loss");
  EXPECT_EQ(standard("8/8/8/3k4/8/8/8/R3K3 w - - 90 100")["category"], "maybe-win");

  add_tables({"KvK", "KRvK"}, Rules::orthodox, Metric::dtz);
  EXPECT_EQ(at_clock(99)["category"], "win");
  EXPECT_EQ(at_clock(99)["dtz"], 1);
  EXPECT_EQ(at_clock(99)["moves"][0]["category"], "loss");
  EXPECT_EQ(at_clock(99)["moves"][0]["dtz"], -1);
  EXPECT_EQ(at_clock(99)["moves"][1]["category"], "blessed-loss");
  EXPECT_EQ(at_clock(100)["category"], "cursed-win");
  EXPECT_EQ(at_clock(100)["moves"][0]["category"], "blessed-loss");
}

TEST_F(LichessApi, APawnMoveComesFirstWhenOnlyItBeatsTheClock) {
  for (const Metric metric : {Metric::dtm, Metric::dtz}) add_three_men(Rules::duck, metric);
  const Json reply = duck("8/8/8/8/8/1K6/1P6/6*k w - - 99 90");
  const Json free = duck("8/8/8/8/8/K7/1P6/6*k w - - 99 90");
  EXPECT_EQ(reply["category"], "cursed-win");  // the king stands in the pawn's way
  EXPECT_EQ(free["category"], "win");
  EXPECT_EQ(free["moves"][0]["zeroing"], true);
  EXPECT_EQ(free["moves"][0]["category"], "loss");
}

TEST_F(LichessApi, ACursedMainlineGoesOnToTheClaim) {
  for (const Metric metric : {Metric::dtm, Metric::dtz}) {
    add_tables({"KvK", "KRvK"}, Rules::orthodox, metric);
    const Json reply = json("/standard/mainline", {{"fen", "8/8/8/3k4/8/8/8/R3K3 w - - 90 100"}});
    EXPECT_EQ(reply["mainline"].size(), 10);
    EXPECT_EQ(reply["mainline"].back()["dtm"], 17);
    EXPECT_EQ(reply["winner"], nullptr);
  }
}

TEST_F(LichessApi, DtcIsInMovesAndImpossibleCastlingIsIgnored) {
  add_tables({"KvK", "KRvK"}, Rules::orthodox, Metric::dtc);
  const Json reply = standard("8/8/8/3k4/8/8/8/R3K3 w Kkq - 0 1");
  EXPECT_EQ(reply["dtc"], 14);
  EXPECT_EQ(reply["moves"][0]["dtc"], -13);
}

TEST_F(LichessApi, AFinishedGameIsALoss) {
  const Json reply = duck("1Q6/8/8/8/8/8/2K5/1*6 b");
  EXPECT_EQ(reply["category"], "loss");
  EXPECT_EQ(reply["variant_loss"], true);
  EXPECT_EQ(reply["dtm"], 0);
  EXPECT_EQ(json("/duck/mainline", {{"fen", "1Q6/8/8/8/8/8/2K5/1*6 b"}})["winner"], "w");
}

TEST_F(LichessApi, ABadFenIsA400WithTheReason) {
  for (const auto& [fen, reason] : Parameters{{"k7/8/8/**6/8/8/8/7K w", "Duck"},
                                              {"8/8/8/8/8/8/8/7K w", "king"},
                                              {"4k3/8/8/8/8/8/8/R3K3 w Q - 0 1", "castling"},
                                              {"k7/8/8/8 w", "ranks"}}) {
    const Reply reply = get("/duck", {{"fen", fen}});
    EXPECT_EQ(reply.status, 400) << fen;
    EXPECT_THAT(reply.type, HasSubstr("text/plain"));
    EXPECT_THAT(reply.body, HasSubstr(reason));
  }
  EXPECT_EQ(get("/standard").status, 400);
}

TEST_F(LichessApi, ADamagedTableGivesNoAnswer) {
  testing::write_file(dir / "duck/KRvK.h5", "not a table");
  const Reply reply = get("/duck", {{"fen", "8/8/8/4k3/8/8/8/R3K3 w"}});
  EXPECT_EQ(reply.status, 500);
  EXPECT_THAT(reply.body, HasSubstr("KRvK.h5"));
}

}  // namespace
}  // namespace ducktb::web
