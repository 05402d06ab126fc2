#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "probe/live_tables.h"
#include "web/build_queue.h"

namespace ducktb::web {

class ReplyCache;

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
  std::size_t cache_bytes = Tablebase::default_cache_bytes;
};

// Answers every URL of the page and the API, with no socket. Safe from many threads.
class Site {
 public:
  explicit Site(const SiteOptions& options);
  ~Site();

  // An error becomes a status and one line of plain text.
  Reply answer(const Request& request);

 private:
  Reply route(const Request& request);
  std::string lichess_json(const Request& request);
  Reply route_page_api(const Request& request);
  std::optional<Position> puzzle(const TablesAtHand& tables, const Request& request);
  std::string start_build(const Variant& variant, const Request& request);
  BuildOptions build_options(const Variant& variant, const Request& request) const;
  std::string report(const Tablebase& tables, const Material& material);

  struct KeptReport {
    std::uint64_t checksum = 0;
    std::string json;
  };

  SiteOptions options_;
  LiveTables tables_;
  std::unique_ptr<ReplyCache> replies_;
  BuildQueue builds_;
  std::mutex long_work_;                                      // what takes every core is done one at a time
  std::map<std::pair<Rules, Material>, KeptReport> reports_;  // some kilobytes for each table in the folder
};

}  // namespace ducktb::web
