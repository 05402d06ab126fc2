#include "web/catalogue_api.h"

#include <algorithm>
#include <array>
#include <map>

#include "builder/plan/cost.h"
#include "builder/plan/cure.h"
#include "builder/plan/plan.h"
#include "chess/notation.h"
#include "web/page_json.h"

namespace ducktb::web {
namespace {

using nlohmann::json;

// For each leap that a man on its way can block: the squares that it passes, then its target.
json lame_json(const PieceType& piece, Square from) {
  const std::span<const Step> steps = piece.steps_from(white, from);
  json leaps = json::array();
  for (const Step& step : steps) {
    const Ray& ray = piece.rays(white)[step.ray];
    const auto jumps_there = [&](const Step& other) {
      return other.to == step.to && other.path == 0 && (other.mode == step.mode || other.mode == Mode::move_or_capture);
    };
    if (ray.lame.empty() || ray.initial || step.hops > 1 || std::ranges::any_of(steps, jumps_there)) continue;
    json path = json::array();
    for (const Offset& passed : ray.lame) path.push_back(square_name(from + passed.delta()));
    path.push_back(square_name(step.to));
    leaps.push_back(path);
  }
  return leaps;
}

json piece_json(const PieceType& piece) {
  constexpr std::array<const char*, 3> modes{"move", "capture", "both"};
  const Square from = is_pawn(piece.letter()) ? square_at(3, 1) : square_at(3, 3);
  std::map<std::string, Mode> reached;
  for (const Step& step : piece.steps_from(white, from)) {
    Mode& mode = reached.try_emplace(square_name(step.to), step.mode).first->second;
    if (mode != step.mode) mode = Mode::move_or_capture;
  }
  json targets = json::object();
  for (const auto& [square, mode] : reached) targets[square] = modes[static_cast<std::size_t>(mode)];
  return {{"letter", std::string(1, piece.letter())},
          {"betza", piece.betza()},
          {"from", square_name(from)},
          {"targets", targets},
          {"lame", lame_json(piece, from)}};
}

}  // namespace

std::string variant_json(const Variant& variant) {
  json pieces = json::array();
  for (char kind = 'A'; kind <= 'Z'; ++kind)
    if (variant.pieces.has(kind)) pieces.push_back(piece_json(variant.pieces[kind]));
  return text_of({{"rules", name_of(variant.rules)}, {"pieces", pieces}});
}

std::string table_list_json(const Tablebase& tables) {
  json list = json::array();
  for (const Material& material : tables.materials())
    list.push_back({{"material", material.name()}, {"men", material.men()}});
  return text_of(list);
}

std::string build_json(const Material& material, const BuildOptions& options, const BuildStatus& status,
                       bool may_build) {
  constexpr std::array<const char*, 5> states{"none", "waiting", "building", "done", "failed"};
  constexpr std::array<const char*, 4> phases{"setting up", "solving", "compressing", "writing"};
  return text_of({{"material", material.canonical().name()},
                  {"buildable", may_build && material.men() <= BuildQueue::most_men},
                  {"command", build_command(material.canonical(), options.variant, options.metric, options.dir)},
                  {"state", states[static_cast<std::size_t>(status.state)]},
                  {"table", status.table},
                  {"phase", phases[static_cast<std::size_t>(status.progress.phase)]},
                  {"ply", status.progress.ply},
                  {"fraction", status.progress.fraction},
                  {"tables_done", status.tables_done},
                  {"tables_left", status.tables_left},
                  {"error", status.error}});
}

std::string cost_json(const Material& material, const BuildOptions& options) {
  const BuildOptions machine = settled(options);
  const Plan plan = make_plan({&material, 1}, machine);
  const Cost cost = total_cost(plan, machine);
  return text_of({{"tables", std::ranges::count(plan, false, &PlannedTable::finished)},
                  {"file_bytes", cost.file_bytes},
                  {"least_memory", total_needs(plan).least_memory},
                  {"core_seconds", cost.core_seconds}});
}

}  // namespace ducktb::web
