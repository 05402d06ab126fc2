#include <nlohmann/json.hpp>

#include "analysis/report.h"

namespace ducktb {
namespace {

using ReportJson = nlohmann::ordered_json;

const char* side_letter(Color color) { return color == white ? "w" : "b"; }

ReportJson outcomes_json(const Outcomes& outcomes) {
  return {{"wins", outcomes.wins}, {"draws", outcomes.draws}, {"losses", outcomes.losses}};
}

ReportJson group_json(const Group& group, const Material& material, ReportJson json) {
  json["verdict"] = name_of(group.verdict.kind);
  json["winner"] = group.verdict.winner ? ReportJson(side_letter(*group.verdict.winner)) : ReportJson();
  json["verdict_text"] = to_words(group.verdict, material);
  for (const Color color : {white, black}) {
    ReportJson side = ReportJson::object({{"side", side_letter(color)}});
    side.update(outcomes_json(group.all[color]));
    side["sampled"] = outcomes_json(group.sampled[color]);
    side["quiet"] = outcomes_json(group.quiet[color]);
    json["sides"].push_back(side);
  }
  return json;
}

ReportJson examples_json(const Examples& examples, Metric metric) {
  ReportJson list = ReportJson::array();
  const auto plies = [&](Score score) {
    return score.is_draw() || metric == Metric::wdl ? ReportJson() : ReportJson(score.plies());
  };
  for (const Example& example : examples.list)
    list.push_back({{"fen", example.fen},
                    {"result", result_name(example.score)},
                    {"plies", plies(example.score)},
                    {"other_result", result_name(example.passed)},
                    {"other_plies", plies(example.passed)}});
  return list;
}

}  // namespace

std::string to_json(const TableReport& report) {
  ReportJson json = group_json(report.whole, report.material,
                               {{"material", report.material.name()},
                                {"rules", name_of(report.rules)},
                                {"metric", name_of(report.metric)},
                                {"checksum", checksum_text(report.checksum)}});
  for (const Color color : {white, black}) {
    const SideStatistics& side = report.statistics[color];
    json["sides"][color].update(ReportJson{{"longest_win", side.longest_win},
                                           {"longest_loss", side.longest_loss},
                                           {"longest_win_fen", side.longest_win_fen},
                                           {"exceptions", side.exceptions},
                                           {"duck_decides", report.duck_decides[color]},
                                           {"sum_score", side.sum_score},
                                           {"sum_second", side.sum_second},
                                           {"wins_by_plies", side.wins_by_plies},
                                           {"losses_by_plies", side.losses_by_plies}});
  }
  json["by_colour"] = ReportJson::array();
  for (const Group& group : report.by_colour)
    json["by_colour"].push_back(group_json(group, report.material, ReportJson::object({{"name", group.name}})));
  json["zugzwangs"] = examples_json(report.zugzwangs, report.metric);
  json["zugzwangs_cut_short"] = report.zugzwangs.cut_short;
  json["fortresses"] = examples_json(report.fortresses, report.metric);
  json["fortresses_cut_short"] = report.fortresses.cut_short;
  json["sample"] = report.sample;
  json["seed"] = report.seed;
  json["part_read"] = report.part_read;
  return json.dump();
}

}  // namespace ducktb
