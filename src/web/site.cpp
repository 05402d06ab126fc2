#include "web/site.h"

#include <fmt/format.h>

#include <charconv>
#include <random>

#include "analysis/report.h"
#include "builder/plan/cure.h"
#include "chess/fen.h"
#include "platform/resources.h"
#include "web/catalogue_api.h"
#include "web/lichess_api.h"
#include "web/page_api.h"
#include "web/page_files.h"
#include "web/page_json.h"
#include "web/reply_cache.h"
#include "web/review_api.h"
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

const std::string& parameter(const Request& request, const char* name) {
  const auto found = request.parameters.find(name);
  if (found == request.parameters.end())
    throw InputError(fmt::format("the parameter {} is missing from the URL", name));
  return found->second;
}

Reply fen_reply(const std::optional<Position>& position) {
  return json_reply(text_of({{"fen", position ? nlohmann::json(to_fen(*position)) : nlohmann::json()}}));
}

Metric metric_in(const Request& request) {
  const std::string name = parameter_or(request, "metric", "dtm");
  if (name != "dtm" && name != "dtz") throw InputError("the metric must be dtm or dtz");
  return name == "dtm" ? Metric::dtm : Metric::dtz;
}

Material material_in(const Request& request, const Variant& variant) {
  return Material::parse(variant, parameter(request, "material"));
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
    : options_(options),
      tables_({options.build.dir}, options.build.variant.pieces, options.cache_bytes),
      replies_(std::make_unique<ReplyCache>(options.cache_bytes / 8)) {}

Site::~Site() = default;

Reply Site::answer(const Request& request) {
  Reply reply;
  try {
    reply = route(request);
  } catch (const Refusal& refusal) {
    reply = error_reply(refusal.status, refusal.what());
  } catch (const InputError& error) {
    reply = error_reply(400, error.what());
  } catch (const MissingTable& error) {
    reply = error_reply(404, with_cure(error));
  } catch (const Busy& error) {
    reply = error_reply(503, error.what());
  } catch (const Error& error) {
    reply = error_reply(500, with_cure(error));
  } catch (const std::exception&) {
    reply = error_reply(500, "the server failed to answer: it may be short of memory");
  }
  if (is_lichess_path(request.path)) reply.headers.emplace_back("Access-Control-Allow-Origin", "*");
  if (reply.status == 405) reply.headers.emplace_back("Allow", "GET, HEAD");
  return reply;
}

Reply Site::route(const Request& request) {
  const bool may_post = request.path == "/api/build" || request.path == "/api/review";
  if (request.method != "GET" && (request.method != "POST" || !may_post)) throw Refusal(405, "this URL takes GET");
  if (request.method == "POST" && request.from_another_site)
    throw Refusal(403, "pages of other sites may not start builds or reviews");
  if (request.path.starts_with("/api/")) return route_page_api(request);
  return is_lichess_path(request.path) ? json_reply(lichess_json(request)) : file_reply(request.path);
}

// A reply holds for one revision of the folder.
std::string Site::lichess_json(const Request& request) {
  const Rules rules = request.path.starts_with("/duck") ? Rules::duck : Rules::orthodox;
  const std::uint64_t revision = tables_.revision(rules);
  const Ranker& ranker = tables_.current(rules).ranker;
  const bool unchanged = tables_.revision(rules) == revision;
  const std::string question = fmt::format("{} {} {}", revision, request.path, parameter(request, "fen"));
  if (std::optional<std::string> known = unchanged ? replies_->find(question) : std::nullopt) return std::move(*known);
  const Position position = parse_fen(ranker.variant(), parameter(request, "fen"));
  std::string json =
      request.path.ends_with("/mainline") ? mainline_json(ranker, position) : probe_json(ranker, position);
  if (unchanged) replies_->keep(question, json);
  return json;
}

Reply Site::route_page_api(const Request& request) {
  const std::string rules = parameter_or(request, "rules", std::string(name_of(options_.build.variant.rules)));
  if (rules != "duck" && rules != "orthodox") throw InputError("the rules must be duck or orthodox");
  const TablesAtHand& tables = tables_.current(rules == "duck" ? Rules::duck : Rules::orthodox);
  const Variant& variant = tables.variant();
  const std::string_view name = std::string_view(request.path).substr(std::string_view("/api/").size());
  const auto position = [&] { return parse_fen(variant, parameter(request, "fen")); };
  const auto game = [&] { return replay(variant, position(), parameter_or(request, "moves", "")); };
  const auto material = [&] { return material_in(request, variant); };

  if (name == "game") return json_reply(game_json(tables.ranker, game()));
  if (name == "position") return json_reply(position_json(tables.ranker, game()));
  if (name == "duck-map") return json_reply(duck_map_json(tables.ranker, position(), parameter(request, "move")));
  if (name == "random") return fen_reply(random_start(tables.dtm, material(), seed_in(request)));
  if (name == "longest") return fen_reply(longest_start(tables.dtm, material()));
  if (name == "puzzle") return fen_reply(puzzle(tables, request));
  if (name == "review") return json_reply(review_page_json(tables_, variant.rules, request.body));
  if (name == "variant") return json_reply(variant_json(variant));
  if (name == "tables") return json_reply(table_list_json(tables.dtm));
  if (name == "report") return json_reply(report(tables.dtm, material().canonical()));
  if (name == "build") return json_reply(start_build(variant, request));
  if (name == "cost") return json_reply(cost_json(material(), build_options(variant, request)));
  throw Refusal(404, "no such URL under /api");
}

std::optional<Position> Site::puzzle(const TablesAtHand& tables, const Request& request) {
  const std::string kind = parameter_or(request, "kind", "move");
  if (kind != "move" && (kind != "duck" || !tables.variant().has_duck()))
    throw InputError("a puzzle's kind is move or, under Duck rules, duck");
  const std::lock_guard lock(long_work_);
  std::optional<Position> start;
  run_on_threads(options_.build.threads, [&] {
    start = puzzle_start(tables, material_in(request, tables.variant()),
                         kind == "move" ? PuzzleKind::only_move : PuzzleKind::only_duck, seed_in(request));
  });
  return start;
}

BuildOptions Site::build_options(const Variant& variant, const Request& request) const {
  BuildOptions options = options_.build;
  options.variant = variant;
  options.metric = metric_in(request);
  return options;
}

// GET only reports.
std::string Site::start_build(const Variant& variant, const Request& request) {
  const Material material = material_in(request, variant);
  const BuildOptions options = build_options(variant, request);
  if (request.method == "POST") {
    if (!options_.may_build) throw Refusal(403, "this server builds no tables");
    builds_.request(material, options);
  }
  return build_json(material, options, builds_.status(material, options), options_.may_build);
}

// A report takes seconds, so it is kept for as long as its table stays the same.
std::string Site::report(const Tablebase& tables, const Material& material) {
  const std::uint64_t checksum = tables.table(material).info().checksum;
  const std::lock_guard lock(long_work_);
  KeptReport& kept = reports_[{tables.variant().rules, material}];
  if (kept.json.empty() || kept.checksum != checksum) {
    ReportOptions options;
    options.threads = options_.build.threads;
    kept = {checksum, to_json(make_report(tables, material, options))};
  }
  return kept.json;
}

}  // namespace ducktb::web
