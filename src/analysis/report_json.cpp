#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/report.h"

namespace ducktb {
namespace {

using ReportJson = nlohmann::ordered_json;

const char* side_letter(Color color) { return color == white ? "w" : "b"; }

ReportJson shares_json(const Shares& shares) {
  return {{"wins", shares.wins}, {"draws", shares.draws}, {"losses", shares.losses}};
}

ReportJson group_json(const Group& group, const Material& material, ReportJson json) {
  json["verdict"] = name_of(group.verdict.kind);
  json["winner"] = group.verdict.winner ? ReportJson(side_letter(*group.verdict.winner)) : ReportJson();
  json["verdict_text"] = to_words(group.verdict, material);
  for (const Color color : {white, black}) {
    ReportJson side = ReportJson::object({{"side", side_letter(color)}});
    side.update(shares_json(group.all[color]));
    side["sampled"] = shares_json(group.sampled[color]);
    side["quiet"] = shares_json(group.quiet[color]);
    json["sides"].push_back(side);
  }
  return json;
}

ReportJson examples_json(const std::vector<Example>& examples) {
  ReportJson list = ReportJson::array();
  const auto plies = [](Score score) { return score.is_draw() ? ReportJson() : ReportJson(score.plies()); };
  for (const Example& example : examples)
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
                                {"checksum", fmt::format("{:016x}", report.checksum)}});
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
  json["zugzwangs"] = examples_json(report.zugzwangs);
  json["fortresses"] = examples_json(report.fortresses);
  json["sample"] = report.sample;
  json["seed"] = report.seed;
  json["part_read"] = report.part_read;
  return json.dump();
}

}  // namespace ducktb
