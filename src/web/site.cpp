#include "web/site.h"

#include <fmt/format.h>

#include <charconv>
#include <random>

#include "analysis/report.h"
#include "chess/fen.h"
#include "web/lichess_api.h"
#include "web/page_api.h"
#include "web/page_files.h"
#include "web/start_position.h"

namespace ducktb::web {
namespace {

// A request that HTTP has its own status for.
struct Refusal : Error {
  Refusal(int code, const std::string& reason) : Error(reason), status(code) {}
  int status;
};

constexpr std::string_view page_left_out = R"(<!doctype html><meta charset="utf-8"><title>ducktb</title>
<h1>ducktb</h1>
<p>This program was compiled without its page. To get it, install Node.js and npm, and configure CMake again with
<code>-DDUCKTB_PAGE=ON</code>.
<p>The API works: try <a href="duck?fen=8/8/8/4k3/8/2*5/8/R3K3_w">/duck?fen=8/8/8/4k3/8/2*5/8/R3K3_w</a>.
)";

// The board library sets style attributes, so those are let through. Scripts and fetches are ours alone.
constexpr std::string_view page_policy =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";

Variant variant_in(const BuildOptions& options, Rules rules) {
  Variant variant{rules, options.variant.pieces};
  adopt_pieces(variant, options.dir, Metric::dtm);
  return variant;
}

Reply json_reply(std::string body) { return {200, "application/json", std::move(body), {}}; }

Reply error_reply(int status, std::string_view reason) {
  return {status, "text/plain; charset=utf-8", std::string(reason) + '\n', {}};
}

// Names are looked up among the embedded files, never on the disk.
Reply file_reply(std::string_view path) {
  const std::string_view name = path == "/" ? "index.html" : path.substr(path.starts_with('/') ? 1 : 0);
  const std::optional<std::string_view> file = page_file(name);
  if (!file && path != "/") throw Refusal(404, "no such URL: the API is at /duck?fen= and /standard?fen=");
  const std::string type = name.ends_with(".html")  ? "text/html"
                           : name.ends_with(".js")  ? "text/javascript"
                           : name.ends_with(".css") ? "text/css"
                           : name.ends_with(".svg") ? "image/svg+xml"
                                                    : "text/plain";
  return {200,
          type + "; charset=utf-8",
          std::string(file.value_or(page_left_out)),
          {{"Content-Security-Policy", std::string(page_policy)}, {"Cache-Control", "no-cache"}}};
}

std::string parameter_or(const Request& request, const std::string& name, const std::string& otherwise) {
  const auto found = request.parameters.find(name);
  return found == request.parameters.end() ? otherwise : found->second;
}

const std::string& parameter(const Request& request, const std::string& name) {
  const auto found = request.parameters.find(name);
  if (found == request.parameters.end())
    throw InputError(fmt::format("the parameter {} is missing from the URL", name));
  return found->second;
}

Position position_in(const Request& request, const TableSet& tables) {
  return parse_fen(tables.variant(), parameter(request, "fen"));
}

Material material_in(const Request& request, const TableSet& tables) {
  return Material::parse(tables.variant(), parameter(request, "material"));
}

std::uint64_t seed_in(const Request& request) {
  if (!request.parameters.contains("seed")) return std::random_device()();
  const std::string& text = parameter(request, "seed");
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error != std::errc() || end != text.data() + text.size()) throw InputError("the seed must be a whole number");
  return seed;
}

bool is_lichess_path(std::string_view path) {
  return path == "/duck" || path == "/standard" || path == "/duck/mainline" || path == "/standard/mainline";
}

}  // namespace

Site::Site(const SiteOptions& options)
    : duck_(options.build.dir, variant_in(options.build, Rules::duck), options.cache_bytes / 8 * 3),
      orthodox_(options.build.dir, variant_in(options.build, Rules::orthodox), options.cache_bytes / 8 * 3),
      first_rules_(options.build.variant.rules),
      may_build_(options.may_build),
      threads_(options.build.threads),
      builds_(options.build),
      probes_(options.cache_bytes / 5),
      reports_(options.cache_bytes / 20) {}

Reply Site::answer(const Request& request) {
  Reply reply;
  try {
    reply = route(request);
  } catch (const Refusal& refusal) {
    reply = error_reply(refusal.status, refusal.what());
  } catch (const InputError& error) {
    reply = error_reply(400, error.what());
  } catch (const MissingTable& error) {
    reply = error_reply(404, error.what());
  } catch (const Busy& error) {
    reply = error_reply(503, error.what());
  } catch (const Error& error) {
    reply = error_reply(500, error.what());
  } catch (const std::exception&) {
    reply = error_reply(500, "the server failed to answer: it may be short of memory");
  }
  if (is_lichess_path(request.path)) reply.headers.emplace_back("Access-Control-Allow-Origin", "*");
  if (reply.status == 405) reply.headers.emplace_back("Allow", "GET, HEAD");
  return reply;
}

Reply Site::route(const Request& request) {
  if (request.method != "GET" && (request.method != "POST" || request.path != "/api/build"))
    throw Refusal(405, "this URL takes GET");
  if (request.path.starts_with("/api/")) return route_page_api(request);
  if (!is_lichess_path(request.path)) return file_reply(request.path);
  const TableSet& tables = request.path.starts_with("/duck") ? duck_ : orthodox_;
  const Position position = position_in(request, tables);
  const Ranker ranker{&tables.dtm, &tables.dtc, &tables.dtz};
  return json_reply(request.path.ends_with("/mainline") ? mainline_json(ranker, position)
                                                        : probe_json(ranker, position));
}

Reply Site::route_page_api(const Request& request) {
  const std::string rules = parameter_or(request, "rules", std::string(name_of(first_rules_)));
  if (rules != "duck" && rules != "orthodox") throw InputError("the rules must be duck or orthodox");
  const TableSet& tables = rules == "duck" ? duck_ : orthodox_;
  const std::string_view name = std::string_view(request.path).substr(std::string_view("/api/").size());
  const auto position = [&] { return position_in(request, tables); };
  const auto material = [&] { return material_in(request, tables); };

  if (name == "game") return json_reply(game_json(tables, position(), parameter_or(request, "moves", "")));
  if (name == "position") return json_reply(position_json(tables, position()));
  if (name == "duck-map") return json_reply(duck_map_json(tables, position(), parameter(request, "move")));
  if (name == "random") return json_reply(fen_json(random_start(tables.dtm, material(), seed_in(request))));
  if (name == "longest") return json_reply(fen_json(longest_start(tables.dtm, material())));
  if (name == "variant") return json_reply(variant_json(tables.variant()));
  if (name == "tables") return json_reply(table_list_json(tables));
  if (name == "report") return json_reply(report(tables, material()));
  if (name == "build") return json_reply(start_build(tables, request));
  throw Refusal(404, "no such URL under /api");
}

// GET only reports.
std::string Site::start_build(const TableSet& tables, const Request& request) {
  const Material material = material_in(request, tables);
  if (request.method == "POST") {
    if (request.from_another_site) throw Refusal(403, "pages of other sites may not start builds");
    if (!may_build_) throw Refusal(403, "this server builds no tables: use `ducktb build`");
    builds_.request(tables.variant(), material);
  }
  return build_json(tables, material, builds_.status(tables.variant().rules, material), may_build_);
}

// A report takes seconds of every core, so they are made one at a time, and kept.
std::string Site::report(const TableSet& tables, const Material& material) {
  const std::string key = fmt::format("{} {}", name_of(tables.variant().rules), material.canonical().name());
  const std::lock_guard lock(reporting_);
  if (std::optional<std::string> kept = reports_.find(key)) return std::move(*kept);
  ReportOptions options;
  options.threads = threads_;
  std::string json = to_json(make_report(tables.dtm, material.canonical(), options));
  reports_.keep(key, json);
  return json;
}

}  // namespace ducktb::web
