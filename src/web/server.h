#pragma once

#include <memory>
#include <string>

#include "web/site.h"

namespace ducktb::web {

// Puts a site on a TCP port. No client can hold a thread, and all of them together hold bounded memory.
class Server {
 public:
  static constexpr std::size_t most_head_bytes = std::size_t{64} << 10;  // the request line and the headers
  static constexpr std::size_t most_body_bytes = std::size_t{1} << 20;   // of games; no other URL takes a body

  // Listens at once; port 0 takes any that is free. Throws Error if the address is in use or not this machine's.
  Server(Site& site, const std::string& host, int port);
  // Finishes the replies that are being worked out, and waits for no client.
  ~Server();

  int port() const;
  std::string url() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace ducktb::web
