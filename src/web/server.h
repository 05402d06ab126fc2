#pragma once

#include <memory>
#include <string>

#include "web/site.h"

namespace ducktb::web {

// Puts a site on a TCP port.
class Server {
 public:
  // Listens at once; port 0 takes any that is free. Throws Error if the address is in use or not this machine's.
  Server(Site& site, const std::string& host, int port);
  // Finishes the requests under way.
  ~Server();

  int port() const;
  std::string url() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ducktb::web
