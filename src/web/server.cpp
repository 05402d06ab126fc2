#include "web/server.h"

#include <fmt/format.h>
#include <httplib.h>

#include <system_error>

namespace ducktb::web {
namespace {

// httplib gives each open connection a thread, even an idle one, so there must be more threads than clients.
constexpr std::size_t connection_threads = 128;
constexpr std::size_t requests_per_connection = 1000;
constexpr int idle_seconds = 2;

bool has_body(const httplib::Request& request) {
  return request.has_header("Transfer-Encoding") ||
         (request.has_header("Content-Length") && request.get_header_value("Content-Length") != "0");
}

// A provider that fails is httplib's one way to drop a connection, whose unread body would pass for a request.
void refuse_body(httplib::Response& response) {
  static constexpr std::string_view reason = "requests take no body: put the parameters in the URL\n";
  response.status = 413;
  response.set_content_provider(reason.size(), "text/plain", [](std::size_t, std::size_t, httplib::DataSink& sink) {
    sink.write(reason.data(), reason.size());
    return false;
  });
}

// httplib would cut replies into ranges, and compress them at brotli's slowest level, which costs far more than
// a probe. It has no switch for either, but the request that it lends to a handler is not really constant.
void ask_for_plain_reply(const httplib::Request& request) {
  auto& lent = const_cast<httplib::Request&>(request);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  lent.headers.erase("Accept-Encoding");
  lent.ranges.clear();
}

bool from_another_site(const httplib::Request& request) {
  const std::string origin = request.get_header_value("Origin");
  return !origin.empty() && !origin.ends_with("://" + request.get_header_value("Host"));
}

void answer(Site& site, const httplib::Request& request, httplib::Response& response) {
  ask_for_plain_reply(request);
  if (has_body(request)) return refuse_body(response);
  Reply reply = site.answer({request.method == "HEAD" ? "GET" : request.method,
                             request.path,
                             {request.params.begin(), request.params.end()},
                             from_another_site(request)});
  response.status = reply.status;
  response.body = std::move(reply.body);
  response.set_header("Content-Type", reply.type);
  response.set_header("X-Content-Type-Options", "nosniff");
  for (const auto& [name, value] : reply.headers) response.set_header(name, value);
}

}  // namespace

struct Server::State {
  httplib::Server http;
  std::string host;
  int port = 0;
  socket_t socket = INVALID_SOCKET;
  std::atomic<bool> finished = false;
  std::thread listener;
};

Server::Server(Site& site, const std::string& host, int port) : state_(std::make_unique<State>()) {
  httplib::Server& http = state_->http;
  http.new_task_queue = [] { return new httplib::ThreadPool(connection_threads); };
  http.set_tcp_nodelay(true);
  http.set_keep_alive_max_count(requests_per_connection);
  http.set_keep_alive_timeout(idle_seconds);
  // The default is SO_REUSEPORT, under which a second server would share the port in silence.
  http.set_socket_options([this](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    state_->socket = socket;
  });
  // Before routing, httplib has not yet read a body.
  http.set_pre_routing_handler([&site](const httplib::Request& request, httplib::Response& response) {
    answer(site, request, response);
    return httplib::Server::HandlerResponse::Handled;
  });

  errno = 0;
  state_->host = host;
  state_->port = port == 0 ? http.bind_to_any_port(host) : http.bind_to_port(host, port) ? port : -1;
  if (state_->port < 0) {
    if (errno == EADDRINUSE)
      throw Error(fmt::format("port {} of {} is in use: choose another with --port", port, host));
    const std::string cause =
        state_->socket == INVALID_SOCKET ? "no such host" : std::generic_category().message(errno);
    throw Error(fmt::format("cannot listen on port {} of {} ({}): check --host and --port", port, host, cause));
  }
  listen(state_->socket, SOMAXCONN);  // httplib's backlog of 5 drops connections that come in a burst

  state_->listener = std::thread([this] {
    state_->http.listen_after_bind();
    state_->finished = true;
  });
  while (!http.is_running() && !state_->finished) std::this_thread::yield();  // until then stop() would be lost
}

Server::~Server() {
  state_->http.stop();
  state_->listener.join();
}

int Server::port() const { return state_->port; }

std::string Server::url() const {
  const bool ipv6 = state_->host.find(':') != std::string::npos;
  return fmt::format("http://{}:{}/", ipv6 ? '[' + state_->host + ']' : state_->host, state_->port);
}

}  // namespace ducktb::web
