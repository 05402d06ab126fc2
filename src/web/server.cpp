// One thread does all the reading and writing, and never blocks. Workers ask the site for the replies.
#include "web/server.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <charconv>
#include <chrono>
#include <list>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "base/error.h"

namespace ducktb::web {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using HttpRequest = http::request<http::string_body>;

constexpr std::chrono::seconds time_for_head{10};  // also how long a connection may be idle
constexpr std::chrono::seconds time_for_body{60};  // of a request or a reply
constexpr std::chrono::seconds time_to_leave{1};   // after a refusal, or once the server is stopping
constexpr std::ptrdiff_t most_header_fields = 100;
constexpr std::size_t most_held_bytes = std::size_t{32} << 20;  // requests and replies, of all clients together
constexpr std::size_t bytes_a_read = 4096;
constexpr int answering_threads = 16;  // some replies take seconds, and must not hold up the others

// Most of the files that the process may open are left to the tables.
std::size_t most_connections() {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  return std::clamp<rlim_t>(files.rlim_cur / 4, 4, 1024);
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char* here = text.data() + at;
    auto byte = static_cast<unsigned char>(*here);
    unsigned char coded = 0;
    if (byte == '%' && at + 2 < text.size() && std::from_chars(here + 1, here + 3, coded, 16).ptr == here + 3) {
      byte = coded;
      at += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::pair<std::string_view, std::string_view> split_at(std::string_view text, char mark) {
  const std::size_t at = text.find(mark);
  return {text.substr(0, at), at == std::string_view::npos ? std::string_view() : text.substr(at + 1)};
}

Request request_for_site(HttpRequest message) {
  Request request;
  request.method = message.method() == http::verb::head ? "GET" : std::string(message.method_string());
  const std::string target(message.target());
  const auto [path, query] = split_at(target, '?');
  request.path = percent_decoded(path);
  std::string spaced(query);
  std::ranges::replace(spaced, '+', ' ');
  for (std::string_view rest = spaced; !rest.empty(); rest = split_at(rest, '&').second) {
    const auto [name, value] = split_at(split_at(rest, '&').first, '=');
    request.parameters.emplace(percent_decoded(name), percent_decoded(value));
  }
  const std::string origin(message[http::field::origin]);
  request.from_another_site = !origin.empty() && !origin.ends_with("://" + std::string(message[http::field::host]));
  request.body = std::move(message.body());
  return request;
}

bool takes_body(const HttpRequest& message) {
  return message.method() == http::verb::post && split_at(std::string(message.target()), '?').first == "/api/review";
}

class Connection;

// What the connections share. Workers touch only the site, the two queues and `stopping`.
struct Switchboard {
  explicit Switchboard(Site& served) : site(served) {}

  // Hangs up on those who have kept the server waiting longest, until the others fit.
  void make_room();

  Site& site;
  const std::size_t connection_limit = most_connections();
  std::size_t connections = 0;
  std::size_t held_bytes = 0;
  std::list<Connection*> awaited;  // those whose client is to read or write next, the longest awaited first
  std::atomic<bool> stopping = false;
  asio::io_context network{1};
  asio::io_context answering;
};

// Lives while a read, a write or a worker has it.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Switchboard& board, tcp::socket socket)
      : board_(board), socket_(std::move(socket)), deadline_(board.network) {
    error_code ignored;
    socket_.set_option(tcp::no_delay(true), ignored);
    ++board_.connections;
  }
  ~Connection() { hang_up(); }

  void await_request() {
    if (board_.stopping) return;
    parser_.emplace();
    parser_->header_limit(Server::most_head_bytes);
    parser_->body_limit(Server::most_body_bytes);
    response_ = {};
    hold(input_.size());
    head_bytes_ = 0;
    await_client(time_for_head);
    parse();
  }

  void hang_up() {
    if (!socket_.is_open()) return;
    stop_awaiting();
    hold(0);
    --board_.connections;
    error_code ignored;
    socket_.close(ignored);
  }

 private:
  void hold(std::size_t bytes) { board_.held_bytes += bytes - std::exchange(held_bytes_, bytes); }

  void await_client(std::chrono::seconds patience) {
    stop_awaiting();
    place_ = board_.awaited.insert(board_.awaited.end(), this);
    deadline_.expires_after(patience);
    deadline_.async_wait([weak = weak_from_this()](error_code cancelled) {
      const auto self = cancelled ? nullptr : weak.lock();
      if (self && self->place_ && self->deadline_.expiry() <= std::chrono::steady_clock::now()) self->hang_up();
    });
  }

  void stop_awaiting() {
    if (place_) board_.awaited.erase(*place_);
    place_.reset();
  }

  // Beast's own loop is not used, since its limit on headers can be evaded by sending them a line at a time.
  void parse() {
    while (input_.size() > 0 && !parser_->is_done()) {
      const bool in_head = !parser_->is_header_done();
      error_code error;
      const std::size_t used = parser_->put(input_.data(), error);
      input_.consume(used);
      if (in_head) head_bytes_ += used;
      const HttpRequest& message = parser_->get();
      if (error == http::error::header_limit || head_bytes_ > Server::most_head_bytes ||
          input_.size() > Server::most_head_bytes || std::distance(message.begin(), message.end()) > most_header_fields)
        return refuse(431, "the URL and the headers may take 64 KiB, in at most 100 lines");
      if (error == http::error::need_more) break;
      if (error && error != http::error::body_limit) return refuse(400, "this is not an HTTP request");
      if (!in_head && !error) continue;
      if (parser_->is_done()) break;
      if (!takes_body(message)) return refuse(413, "this URL takes no body: put the parameters in the URL");
      if (error) return refuse(413, "the games may take 1 MiB: send fewer, or use `ducktb review`");
      await_client(time_for_body);
    }
    if (parser_->is_done()) return answer();
    socket_.async_read_some(input_.prepare(bytes_a_read),
                            [self = shared_from_this()](error_code error, std::size_t bytes) {
                              if (!error && self->socket_.is_open()) self->receive(bytes);
                            });
  }

  void receive(std::size_t bytes) {
    input_.commit(bytes);
    hold(held_bytes_ + bytes);
    board_.make_room();
    if (socket_.is_open()) parse();
  }

  void answer() {
    stop_awaiting();
    HttpRequest message = parser_->release();
    const bool head_only = message.method() == http::verb::head;
    response_.version(message.version());
    response_.keep_alive(message.keep_alive());
    asio::post(board_.answering, [self = shared_from_this(), busy = asio::make_work_guard(board_.network), head_only,
                                  request = request_for_site(std::move(message))]() mutable {
      Reply reply = self->reply_to(request);
      // The connection goes back with it, so that it ends on the network's thread.
      asio::post(busy.get_executor(), [self = std::move(self), reply = std::move(reply), head_only]() mutable {
        self->send(std::move(reply), head_only);
      });
    });
  }

  Reply reply_to(const Request& request) const {
    try {
      if (!board_.stopping) return board_.site.answer(request);
    } catch (const std::bad_alloc&) {  // even the error's text found no memory
    }
    return {503, "text/plain", {}, {}};
  }

  void refuse(int status, const std::string& reason) {
    response_.keep_alive(false);
    send({status, "text/plain; charset=utf-8", reason + '\n', {}}, false);
  }

  void send(Reply reply, bool head_only) {
    parser_.reset();
    response_.result(static_cast<unsigned>(reply.status));
    response_.set(http::field::content_type, reply.type);
    response_.set("X-Content-Type-Options", "nosniff");
    for (const auto& [name, value] : reply.headers) response_.insert(name, value);
    response_.content_length(reply.body.size());
    if (!head_only) response_.body() = std::move(reply.body);
    hold(input_.size() + response_.body().size());
    board_.make_room();
    await_client(board_.stopping ? time_to_leave : time_for_body);
    http::async_write(socket_, response_, [self = shared_from_this()](error_code error, std::size_t) {
      if (error || !self->socket_.is_open()) return;
      if (self->response_.keep_alive()) return self->await_request();
      self->socket_.shutdown(tcp::socket::shutdown_send, error);
      self->await_client(time_to_leave);
      self->discard_input();
    });
  }

  // Closing a socket with unread input resets it, and the client would lose the reply.
  void discard_input() {
    input_.clear();
    socket_.async_read_some(input_.prepare(bytes_a_read), [self = shared_from_this()](error_code error, std::size_t) {
      if (!error) self->discard_input();
    });
  }

  Switchboard& board_;
  tcp::socket socket_;
  asio::steady_timer deadline_;
  std::optional<std::list<Connection*>::iterator> place_;  // in board_.awaited
  boost::beast::flat_buffer input_;
  std::optional<http::request_parser<http::string_body>> parser_;
  http::response<http::string_body> response_;
  std::size_t head_bytes_ = 0;
  std::size_t held_bytes_ = 0;
};

void Switchboard::make_room() {
  while (!awaited.empty() && (connections > connection_limit || held_bytes > most_held_bytes))
    awaited.front()->hang_up();
}

tcp::acceptor listen_on(asio::io_context& network, const std::string& host, int port) {
  error_code error;
  const auto addresses = tcp::resolver(network).resolve(host, std::to_string(port), tcp::resolver::passive, error);
  std::string cause = "no such host";
  for (const auto& address : addresses) {
    try {
      return {network, address.endpoint()};
    } catch (const boost::system::system_error& failure) {
      if (failure.code() == asio::error::address_in_use)
        throw Error(fmt::format("port {} of {} is in use: choose another with --port", port, host));
      cause = failure.code().message();
    }
  }
  throw Error(fmt::format("cannot listen on port {} of {} ({}): check --host and --port", port, host, cause));
}

// A want of memory loses one connection, and not the server.
void run_queue(asio::io_context& queue) {
  while (!queue.stopped()) {
    try {
      queue.run();
    } catch (const std::bad_alloc&) {
      continue;
    }
  }
}

}  // namespace

class Server::State {
 public:
  State(Site& site, const std::string& host_name, int wanted_port)
      : board_(site),
        acceptor_(listen_on(board_.network, host_name, wanted_port)),
        host(host_name),
        port(acceptor_.local_endpoint().port()) {
    accept();
    for (int worker = 0; worker < answering_threads; ++worker)
      workers_.emplace_back([this] { run_queue(board_.answering); });
    network_ = std::jthread([this] { run_queue(board_.network); });
  }

  ~State() {
    board_.stopping = true;
    asio::post(board_.network, [this] {
      acceptor_.close();
      while (!board_.awaited.empty()) board_.awaited.front()->hang_up();
    });
  }

 private:
  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (board_.stopping) return;
      if (error) {  // out of files, most likely
        if (!board_.awaited.empty()) board_.awaited.front()->hang_up();
        pause_.expires_after(std::chrono::milliseconds(10));
        return pause_.async_wait([this](error_code) { accept(); });
      }
      accept();
      const auto connection = std::make_shared<Connection>(board_, std::move(socket));
      connection->await_request();
      board_.make_room();
    });
  }

  // They end in the opposite order: the network's thread once every reply is sent, and then the workers.
  Switchboard board_;
  tcp::acceptor acceptor_;
  asio::steady_timer pause_{board_.network};
  std::vector<std::jthread> workers_;
  asio::executor_work_guard<asio::io_context::executor_type> workers_wait_{board_.answering.get_executor()};
  std::jthread network_;

 public:
  const std::string host;
  const int port;
};

Server::Server(Site& site, const std::string& host, int port) : state_(std::make_unique<State>(site, host, port)) {}

Server::~Server() = default;

int Server::port() const { return state_->port; }

std::string Server::url() const {
  const bool ipv6 = state_->host.find(':') != std::string::npos;
  return fmt::format("http://{}:{}/", ipv6 ? '[' + state_->host + ']' : state_->host, state_->port);
}

}  // namespace ducktb::web
