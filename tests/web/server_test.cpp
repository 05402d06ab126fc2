#include "web/server.h"

#include <httplib.h>

#include "test_site.h"
#include "tests/support/run_program.h"

namespace ducktb::web {
namespace {

class HttpServer : public SiteTest {
 protected:
  Server server{site, "127.0.0.1", 0};
  httplib::Client client{"127.0.0.1", server.port()};
};

TEST_F(HttpServer, TakesFensInEverySpelling) {
  add_tables({"KvK"}, Rules::duck);
  client.set_url_encode(false);
  for (const std::string fen : {"8/8/8/8/8/k7/8/K*6_w_-_-_0_1", "8/8/8/8/8/k7/8/K*6+w", "8%2F8/8/8/8/k7/8/K%2A6%20w"}) {
    const httplib::Result result = client.Get("/duck?fen=" + fen);
    ASSERT_TRUE(result);
    EXPECT_EQ(Json::parse(result->body)["dtm"], -2);
    EXPECT_EQ(result->get_header_value("Content-Type"), "application/json");
    EXPECT_EQ(result->get_header_value("Access-Control-Allow-Origin"), "*");
  }
  const httplib::Result refused = client.Get("/duck?fen=nonsense");
  EXPECT_EQ(refused->status, 400);
  EXPECT_THAT(refused->body, HasSubstr("FEN"));
}

TEST_F(HttpServer, RefusesBodiesAndBuildsForOtherSites) {
  EXPECT_EQ(client.Post("/api/build?material=KvK", {{"Origin", "http://127.0.0.1:1"}}, "", "")->status, 403);
  const httplib::Result with_body = client.Post("/api/build?material=KvK", "x", "text/plain");
  EXPECT_TRUE(!with_body || with_body->status == 413);  // the connection may be reset before the reply is read
  EXPECT_EQ(json("/api/build", {{"material", "KvK"}})["state"], "none");
}

TEST_F(HttpServer, KeepsManyConnectionsOpen) {
  std::deque<httplib::Client> clients;
  for (int index = 0; index < 70; ++index) {
    clients.emplace_back("127.0.0.1", server.port()).set_keep_alive(true);
    ASSERT_TRUE(clients.back().Get("/api/tables"));
  }
  for (httplib::Client& each : clients) EXPECT_EQ(each.Get("/api/tables")->body, "[]");
}

TEST_F(HttpServer, APortInUseIsAnError) {
  const auto result = testing::run_ducktb({"serve", "--dir", dir.string(), "--port", std::to_string(server.port())});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("in use"));
  EXPECT_EQ(result.out, "");
}

TEST(ServeCommand, PrintsItsUrlAndEndsOnASignal) {
  const testing::TempDir dir;
  testing::Process serve({testing::ducktb_program, "serve", "--dir", dir.string(), "--port", "0"});
  ASSERT_TRUE(serve.await_err("Serving"));
  const std::string line = serve.out();
  ASSERT_THAT(line, ::testing::MatchesRegex("http://127\\.0\\.0\\.1:[0-9]+/\n"));
  EXPECT_EQ(httplib::Client(line.substr(0, line.size() - 2)).Get("/")->status, 200);
  serve.signal(SIGTERM);
  EXPECT_EQ(serve.wait().status, 0);
}

}  // namespace
}  // namespace ducktb::web
