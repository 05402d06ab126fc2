#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

#include "builder/builder.h"
#include "test_site.h"

namespace ducktb::web {
namespace {

class PageApi : public SiteTest {
 protected:
  Reply post_build(const std::string& material) {
    return site.answer({"POST", "/api/build", {{"material", material}}});
  }

  Json finished_build(const Parameters& table) {
    Json status = Json::parse(site.answer({"POST", "/api/build", table}).body);
    while (status["state"] == "waiting" || status["state"] == "building") {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      status = json("/api/build", table);
    }
    return status;
  }
};

TEST_F(PageApi, BuildsASmallTableAndThenServesIt) {
  EXPECT_EQ(get("/api/random", {{"material", "KRvK"}}).status, 404);
  const Json status = finished_build({{"material", "kkr"}});
  EXPECT_EQ(status["state"], "done");
  EXPECT_EQ(status["tables_done"], 2);
  EXPECT_EQ(json("/api/tables", {}), Json::parse(R"([{"material":"KvK","men":2},{"material":"KRvK","men":3}])"));
  EXPECT_EQ(json("/api/report", {{"material", "KRvK"}})["sides"][0]["longest_win"], 47);
}

TEST_F(PageApi, AFailedBuildSaysWhy) {
  testing::write_file(dir / "duck", "a file where the folder should be");
  const Json status = finished_build({{"material", "KvK"}});
  EXPECT_EQ(status["state"], "failed");
  EXPECT_THAT(status["error"].get<std::string>(), HasSubstr(dir.string()));
}

TEST_F(PageApi, RefusesBuildsThatAreLargeForeignOrSwitchedOff) {
  EXPECT_EQ(post_build("KRBvKR").status, 400);
  EXPECT_EQ(post_build("../KvK").status, 400);
  const Json large = json("/api/build", {{"material", "KRvKBR"}, {"rules", "orthodox"}});
  EXPECT_EQ(large["buildable"], false);
  EXPECT_THAT(large["command"].get<std::string>(), HasSubstr(" build KRBvKR --rules orthodox --dir " + dir.string()));

  EXPECT_EQ(site.answer({"POST", "/api/build", {{"material", "KvK"}}, true}).status, 403);
  SiteOptions settings = options();
  settings.may_build = false;
  EXPECT_EQ(Site(settings).answer({"POST", "/api/build", {{"material", "KvK"}}}).status, 403);
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
}

TEST_F(PageApi, TheQueueOfBuildsIsBounded) {
  int refused = 0;
  for (const char first : std::string_view("QRBN"))
    for (const char second : std::string_view("AGWMC"))
      refused += post_build({'K', first, 'v', 'K', second}).status == 503 ? 1 : 0;
  EXPECT_GT(refused, 0);
  EXPECT_LE(refused, 20 - BuildQueue::most_waiting);
}

TEST_F(PageApi, RandomStartsAreLongWinsAndFollowTheSeed) {
  add_three_men(Rules::duck);
  for (const char* material : {"KRvK", "KPvK"}) {
    std::set<std::string> fens;
    for (int seed = 0; seed < 10; ++seed) {
      const Parameters request{{"material", material}, {"seed", std::to_string(seed)}};
      const std::string fen = json("/api/random", request)["fen"];
      EXPECT_EQ(json("/api/random", request)["fen"], fen);
      EXPECT_GE(json("/duck", {{"fen", fen}})["dtm"], 23);
      fens.insert(fen);
    }
    EXPECT_EQ(fens.size(), 10);
  }
}

TEST_F(PageApi, ATableWithNoWinStartsFromADraw) {
  add_tables({"KvK"}, Rules::orthodox);
  const Parameters request{{"rules", "orthodox"}, {"material", "KvK"}};
  EXPECT_EQ(json("/standard", {{"fen", json("/api/random", request)["fen"]}})["category"], "draw");
  EXPECT_EQ(get("/api/longest", request).status, 400);
}

TEST_F(PageApi, SaysWhatAMoveCost) {
  add_tables({"KvK", "KRvK"}, Rules::orthodox);
  const auto mistake = [&](const std::string& move) {
    return json("/api/game",
                {{"rules", "orthodox"}, {"fen", "k7/8/1K6/8/8/8/8/7R w"}, {"moves", move}})["plies"][1]["mistake"];
  };
  EXPECT_EQ(mistake("h1h8"), nullptr);
  EXPECT_EQ(mistake("h1c1")["moves"], 2);  // Kb8 Rc2 Ka8 Rc8#
  EXPECT_EQ(mistake("h1c1")["has"], "win");
  EXPECT_EQ(mistake("h1c1")["better"]["san"], "Rh8#");
  EXPECT_EQ(mistake("h1h7_a8b8")["moves"], 1);
  const Json thrown = json("/api/game", {{"rules", "orthodox"}, {"fen", "k7/8/8/8/8/8/8/1R5K w"}, {"moves", "b1b8"}});
  EXPECT_EQ(thrown["plies"][1]["mistake"]["has"], "draw");
  EXPECT_THAT(thrown["pgn"].get<std::string>(), HasSubstr("1. Rb8+"));
}

TEST_F(PageApi, NoticesRepetitionAndTheClock) {
  add_tables({"KvK", "KRvK"}, Rules::orthodox);
  const std::string board = "8/8/8/4k3/8/8/8/R3K3 w - - ";
  const std::string shuffle = "a1b1_e5e6_b1a1_e6e5_";
  const Json plies =
      json("/api/game", {{"rules", "orthodox"}, {"fen", board + "0 1"}, {"moves", shuffle + shuffle}})["plies"];
  EXPECT_EQ(plies[7]["claim"], nullptr);
  EXPECT_EQ(plies[8]["claim"], "repetition");

  const int needed = plies[0]["value"]["plies"];
  const auto fifty = [&](int clock) {
    return json("/api/game",
                {{"rules", "orthodox"}, {"fen", board + std::to_string(clock) + " 80"}})["plies"][0]["value"]["fifty"];
  };
  EXPECT_EQ(fifty(100 - needed), nullptr);
  EXPECT_EQ(fifty(101 - needed), "unsure");
  EXPECT_EQ(finished_build({{"material", "KRvK"}, {"rules", "orthodox"}, {"metric", "dtz"}})["state"], "done");
  EXPECT_EQ(fifty(100 - needed), nullptr);
  EXPECT_EQ(fifty(101 - needed), "cursed");
  const Json late =
      json("/api/game", {{"rules", "orthodox"}, {"fen", "k7/8/1K6/8/8/8/8/7R w - - 98 80"}, {"moves", "h1h7"}});
  EXPECT_EQ(late["plies"][1]["mistake"]["has"], "draw");
}

TEST_F(PageApi, TheDuckMapAgreesWithPlayingEachSquare) {
  add_tables({"KvK", "KRvK"}, Rules::duck);
  const std::string fen = "8/8/8/8/3*4/1K6/7R/k7 b";
  const Json map = json("/api/duck-map", {{"fen", fen}, {"move", "a1b1"}});
  ASSERT_EQ(map["squares"].size(), 60);
  std::map<int, int> plies_by_rank;
  for (const Json& square : map["squares"]) {
    EXPECT_NE(square["square"], "d4");
    const Json value = json("/api/game", {{"fen", fen}, {"moves", square["uci"]}})["plies"][1]["value"];
    EXPECT_EQ(square["value"]["result"], "loss");
    EXPECT_EQ(square["value"]["plies"], value["plies"].get<int>() + 1);
    plies_by_rank[square["rank"]] = square["value"]["plies"];
  }
  EXPECT_GT(plies_by_rank.at(1), plies_by_rank.at(2));
  EXPECT_EQ(get("/api/duck-map", {{"fen", fen}, {"move", "a1c1"}}).status, 400);
}

TEST_F(PageApi, ShowsHowPiecesMove) {
  const Json variant = json("/api/variant", {});
  const auto lieutenant = std::ranges::find(variant["pieces"], "L", [](const Json& piece) { return piece["letter"]; });
  EXPECT_EQ((*lieutenant)["targets"].size(), 10);
  EXPECT_EQ((*lieutenant)["targets"]["c4"], "move");
  EXPECT_EQ((*lieutenant)["targets"]["f6"], "both");
}

TEST_F(PageApi, FollowsATableThatIsReplacedAndItsPiece) {
  const auto build = [&](std::string_view piece) {
    BuildOptions settings = options().build;
    settings.variant.pieces.define(piece);
    settings.replace_bad = true;
    const Material material = Material::parse(settings.variant, "KXvK");
    const Statistics statistics = build_tables({&material, 1}, settings).back().statistics;
    const SideStatistics& longest = statistics[white];
    EXPECT_EQ(json("/duck", {{"fen", longest.longest_win_fen}})["dtm"], longest.longest_win);
    EXPECT_EQ(json("/api/report", {{"material", "KXvK"}})["sides"][0]["longest_win"], longest.longest_win);
    return longest.longest_win;
  };
  EXPECT_EQ(get("/api/report", {{"material", "KXvK"}}).status, 400);
  const int as_queen = build("X=Q");
  EXPECT_GT(build("X=W"), as_queen);
}

TEST_F(PageApi, InADrawTheTablesHangNoPiece) {
  add_tables({"KvK", "KBvK"}, Rules::orthodox);
  const Json moves = json("/api/position", {{"rules", "orthodox"}, {"fen", "8/8/8/8/8/2k5/8/2B4K w"}})["moves"];
  EXPECT_THAT(moves.front()["uci"].get<std::string>(), ::testing::AnyOf("c1e3", "c1f4", "c1g5", "h1g2"));
  EXPECT_THAT(moves.back()["uci"].get<std::string>(), ::testing::AnyOf("c1b2", "c1d2"));
}

TEST_F(PageApi, PuzzlesFollowTheSeedAndHaveOneGoodMove) {
  add_three_men(Rules::orthodox);
  for (const char* seed : {"1", "2", "3"}) {
    const Parameters request{{"rules", "orthodox"}, {"material", "KPvK"}, {"seed", seed}};
    const std::string fen = json("/api/puzzle", request)["fen"];
    EXPECT_EQ(json("/api/puzzle", request)["fen"], fen);
    const Json moves = json("/standard", {{"fen", fen}})["moves"];
    ASSERT_GT(moves.size(), 1) << fen;
    EXPECT_NE(moves[0]["category"], moves[1]["category"]) << fen;
  }
  EXPECT_EQ(json("/api/puzzle", {{"rules", "orthodox"}, {"material", "KvK"}})["fen"], nullptr);
  EXPECT_EQ(get("/api/puzzle", {{"rules", "orthodox"}, {"material", "KPvK"}, {"kind", "duck"}}).status, 400);
}

TEST_F(PageApi, AReviewIsBoundedAndOurOwn) {
  std::string games;
  for (int game = 0; game < 101; ++game) games += "[Variant \"Duck\"]\n\n1. e4,e5 *\n\n";
  const Json review = Json::parse(site.answer({"POST", "/api/review", {}, false, games}).body);
  EXPECT_EQ(review["games"].size(), 100);
  EXPECT_EQ(review["more"], true);
  EXPECT_EQ(review["games"][99]["plies"][1]["turn"]["duck"], "e5");
  EXPECT_EQ(site.answer({"POST", "/api/review", {}, true, games}).status, 403);
}

TEST_F(PageApi, AReviewNamesNoDuckSquareWhereNoneMatters) {
  add_tables({"KvK"}, Rules::duck);
  const std::string game = "[Variant \"Duck\"]\n[FEN \"8/8/8/3k4/8/3K4/8/7* w - - 0 1\"]\n\n1. Kd4,a8 Kd6,b8 *";
  const Json plies = Json::parse(site.answer({"POST", "/api/review", {}, false, game}).body)["games"][0]["plies"];
  EXPECT_THAT(plies[1]["remark"].get<std::string>(), ::testing::ContainsRegex("was K..\\. The Duck may go anywhere"));
  EXPECT_THAT(plies[2]["remark"].get<std::string>(), ::testing::EndsWith("Better was Kxd4."));
}

TEST_F(PageApi, ServesNoFileFromTheDisk) {
  testing::write_file(dir / "note.txt", "private");
  for (const std::string& path : {std::string("/note.txt"), "/../.." + dir.string() + "/note.txt", std::string()})
    EXPECT_EQ(get(path).status, 404) << path;
  EXPECT_THAT(get("/").body, HasSubstr("<title>ducktb</title>"));
  EXPECT_EQ(site.answer({"DELETE", "/duck", {}}).status, 405);
}

}  // namespace
}  // namespace ducktb::web
