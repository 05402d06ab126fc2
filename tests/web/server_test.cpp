#include "web/server.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <deque>
#include <optional>

#include "../support/run_program.h"
#include "test_site.h"

namespace ducktb::web {
namespace {

using ::testing::EndsWith;
using ::testing::StartsWith;

// A bare socket, so that it can also be a slow or a wrong client.
class LoopbackClient {
 public:
  explicit LoopbackClient(int port) : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
    if (::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
      throw std::runtime_error("cannot connect");
  }
  ~LoopbackClient() { ::close(socket_); }
  LoopbackClient(const LoopbackClient&) = delete;
  LoopbackClient& operator=(const LoopbackClient&) = delete;

  void send(std::string_view bytes) const { ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

  // One reply with its head, or what came before the server hung up.
  std::string reply(bool has_body = true) const {
    std::string text;
    char byte = 0;
    while (!text.ends_with("\r\n\r\n") && ::recv(socket_, &byte, 1, 0) == 1) text += byte;
    const std::size_t length = text.find("Content-Length: ");
    if (length == std::string::npos || !has_body) return text;
    std::string body(std::stoul(text.substr(length + 16)), '\0');
    ::recv(socket_, body.data(), body.size(), MSG_WAITALL);
    return text + body;
  }

  std::string ask(std::string_view line, std::string_view headers = "", std::string_view body = "") const {
    send(fmt::format("{} HTTP/1.1\r\nHost: 127.0.0.1\r\n{}Content-Length: {}\r\n\r\n{}", line, headers, body.size(),
                     body));
    return reply(!line.starts_with("HEAD"));
  }

  bool is_open() const {
    char byte = 0;
    return ::recv(socket_, &byte, 1, MSG_DONTWAIT | MSG_PEEK) < 0 && errno == EAGAIN;
  }

 private:
  int socket_;
};

std::deque<LoopbackClient> slow_clients(int port, int count) {
  std::deque<LoopbackClient> clients;
  for (int index = 0; index < count; ++index) clients.emplace_back(port).send("GET / HTTP/1.1\r\nX-Slow: ");
  return clients;
}

class HttpServer : public SiteTest {
 protected:
  std::string ask(std::string_view line, std::string_view headers = "", std::string_view body = "") const {
    return LoopbackClient(server->port()).ask(line, headers, body);
  }

  std::optional<Server> server{std::in_place, site, "127.0.0.1", 0};
};

TEST_F(HttpServer, TakesFensInEverySpelling) {
  add_tables({"KvK"}, Rules::duck);
  for (const std::string fen :
       {"8/8/8/8/8/k7/8/K*6_w_-_-_0_1", "8/8/8/8/8/k7/8/K*6+w", "8%2F8/8/8/8/k7/8/K%2a6%20%77"}) {
    const std::string reply = ask("GET /duck?x&fen=" + fen);
    EXPECT_EQ(Json::parse(reply.substr(reply.find("\r\n\r\n")))["dtm"], -2);
    EXPECT_THAT(reply, HasSubstr("Content-Type: application/json\r\n"));
    EXPECT_THAT(reply, HasSubstr("Access-Control-Allow-Origin: *\r\n"));
  }
  for (const std::string fen : {"nonsense", "%", "%4", "%zz"})
    EXPECT_THAT(ask("GET /duck?fen=" + fen), AllOf(StartsWith("HTTP/1.1 400"), HasSubstr("FEN")));
}

TEST_F(HttpServer, RefusesBodiesAndBuildsForOtherSites) {
  EXPECT_THAT(ask("POST /api/build?material=KvK", "Origin: http://127.0.0.1:1\r\n"), StartsWith("HTTP/1.1 403"));
  EXPECT_THAT(ask("POST /api/build?material=KvK", "", "x"), AllOf(StartsWith("HTTP/1.1 413"), HasSubstr("no body")));
  EXPECT_EQ(json("/api/build", {{"material", "KvK"}})["state"], "none");
}

TEST_F(HttpServer, BoundsTheGamesThatArePosted) {
  const std::string most(Server::most_body_bytes, ' ');
  EXPECT_THAT(ask("POST /api/review", "", most), AllOf(StartsWith("HTTP/1.1 "), Not(StartsWith("HTTP/1.1 413"))));
  EXPECT_THAT(ask("POST /api/review", "", most + ' '), AllOf(StartsWith("HTTP/1.1 413"), HasSubstr("1 MiB")));
  const LoopbackClient chunked(server->port());
  chunked.send(fmt::format("POST /api/review HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n{}\r\n1\r\n \r\n",
                           most.size(), most));
  EXPECT_THAT(chunked.reply(), StartsWith("HTTP/1.1 413"));
}

TEST_F(HttpServer, BoundsTheHead) {
  const auto lines = [](int count, std::size_t length) {
    std::string text;
    for (int line = 0; line < count; ++line) text += "X: " + std::string(length, 'x') + "\r\n";
    return text;
  };
  EXPECT_THAT(ask("GET /api/tables", lines(60, 1000)), StartsWith("HTTP/1.1 200"));
  for (const std::string& headers : {lines(70, 1000), lines(200, 1), lines(1, 6'000'000), lines(6000, 1000)})
    EXPECT_THAT(ask("GET /api/tables", headers), StartsWith("HTTP/1.1 431"));
  EXPECT_THAT(ask("GET /" + std::string(Server::most_head_bytes, 'x')), StartsWith("HTTP/1.1 431"));
  EXPECT_THAT(ask("\x16\x03\x01"), StartsWith("HTTP/1.1 400"));
}

TEST_F(HttpServer, KeepsManyConnectionsOpen) {
  std::deque<LoopbackClient> clients;
  for (int index = 0; index < 70; ++index)
    ASSERT_THAT(clients.emplace_back(server->port()).ask("HEAD /api/tables"), HasSubstr("Content-Length: 2\r\n"));
  for (const LoopbackClient& client : clients) {
    client.send("GET /api/tables HTTP/1.1\r\n\r\nGET /nothing HTTP/1.0\r\n\r\n");
    EXPECT_THAT(client.reply(), AllOf(StartsWith("HTTP/1.1 200"), EndsWith("\r\n[]")));
    EXPECT_THAT(client.reply(), StartsWith("HTTP/1.0 404"));
    EXPECT_EQ(client.reply(), "");
  }
}

TEST_F(HttpServer, SlowClientsHoldUpNeitherOthersNorItsEnd) {
  const auto slow = slow_clients(server->port(), 200);
  EXPECT_THAT(ask("GET /api/tables"), EndsWith("\r\n[]"));
  slow.front().send("yes\r\n\r\n");
  EXPECT_THAT(slow.front().reply(), StartsWith("HTTP/1.1 200"));
  EXPECT_TRUE(slow.back().is_open());
  server.reset();
  EXPECT_EQ(slow.back().reply(), "");
}

TEST_F(HttpServer, UnfinishedUploadsGiveWayWhenMemoryIsShort) {
  std::deque<LoopbackClient> clients;
  const std::string start =
      "POST /api/review HTTP/1.1\r\nContent-Length: 1000001\r\n\r\n" + std::string(1'000'000, ' ');
  for (int index = 0; index < 40; ++index) clients.emplace_back(server->port()).send(start);
  clients.back().send(" ");
  EXPECT_THAT(clients.back().reply(), StartsWith("HTTP/1.1 "));
  EXPECT_FALSE(clients.front().is_open());
}

TEST_F(HttpServer, APortInUseIsAnError) {
  const auto result = testing::run_ducktb({"serve", "--dir", dir.string(), "--port", std::to_string(server->port())});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("in use"));
  EXPECT_EQ(result.out, "");
}

// `ducktb serve`, after a shell command that sets its limits.
class LimitedServe : public ::testing::Test {
 protected:
  bool start(const std::string& limits) {
    serve.emplace(testing::Arguments{"bash", "-c", limits + R"( && exec "$0" serve --port 0 --dir "$1")",
                                     testing::ducktb_program, dir.string()});
    return serve->await_err("Serving");
  }
  int port() const { return std::stoi(serve->out().substr(serve->out().rfind(':') + 1)); }

  testing::TempDir dir;
  std::optional<testing::Process> serve;
};

TEST_F(LimitedServe, PrintsItsUrlAndEndsOnASignal) {
  ASSERT_TRUE(start("true"));
  ASSERT_THAT(serve->out(), ::testing::MatchesRegex("http://127\\.0\\.0\\.1:[0-9]+/\n"));
  const auto slow = slow_clients(port(), 1);
  EXPECT_THAT(LoopbackClient(port()).ask("GET /"), StartsWith("HTTP/1.1 200"));
  serve->signal(SIGTERM);
  EXPECT_EQ(serve->wait().status, 0);
}

TEST_F(LimitedServe, DropsTheSlowestClientsWhenFilesAreShort) {
  ASSERT_TRUE(start("ulimit -n 64"));
  const auto slow = slow_clients(port(), 130);
  EXPECT_THAT(LoopbackClient(port()).ask("GET /api/tables"), EndsWith("\r\n[]"));
  EXPECT_FALSE(slow.front().is_open());
  EXPECT_TRUE(slow.back().is_open());
}

#ifndef DUCKTB_SANITIZED  // a sanitizer maps terabytes
TEST_F(LimitedServe, WorksInAGigabyteOfAddresses) {
  ASSERT_TRUE(start("ulimit -v 1024000"));
  for (int request = 0; request < 50; ++request)
    EXPECT_THAT(LoopbackClient(port()).ask("GET /api/tables"), EndsWith("\r\n[]"));
  const std::string status = testing::read_file(fmt::format("/proc/{}/status", serve->id()));
  EXPECT_LT(std::stoul(status.substr(status.find("VmSize:") + 7)), 700'000) << "KiB: too few are left for tables";
}

TEST_F(LimitedServe, SaysSoWhenItsThreadsCannotStart) {
  ASSERT_FALSE(start("ulimit -v 1024000 -s 200000"));
  EXPECT_EQ(serve->wait().status, 1);
  EXPECT_THAT(serve->err(), HasSubstr("ulimit -v"));
}
#endif

}  // namespace
}  // namespace ducktb::web
