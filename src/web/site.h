#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "web/build_queue.h"
#include "web/reply_cache.h"
#include "web/table_set.h"

namespace ducktb::web {

struct Request {
  std::string method;
  std::string path;
  std::map<std::string, std::string> parameters;
  bool from_another_site = false;  // a browser sent it for a page that is not ours
  std::string body = {};
};

struct Reply {
  int status = 200;
  std::string type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
};

struct SiteOptions {
  BuildOptions build;  // its folder is served, with its custom pieces, under both rule sets
  bool may_build = true;
  std::size_t cache_bytes = Tablebase::default_cache_bytes;  // for chunks and replies together
};

// Answers every URL of the page and the API, with no socket. Safe from many threads.
class Site {
 public:
  explicit Site(const SiteOptions& options);

  // An error becomes a status and one line of plain text.
  Reply answer(const Request& request);

 private:
  Reply route(const Request& request);
  Reply route_page_api(const Request& request);
  std::string start_build(const TableSet& tables, const Request& request);
  std::string report(const TableSet& tables, const Material& material);

  TableSet duck_;
  TableSet orthodox_;
  Rules first_rules_;
  bool may_build_;
  int threads_;
  BuildQueue builds_;
  ReplyCache probes_;
  ReplyCache reports_;
  std::mutex reporting_;
};

}  // namespace ducktb::web
