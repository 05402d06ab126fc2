#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/evaluation.h"

namespace ducktb {
namespace {

// Both formats take their fields from here.
nlohmann::ordered_json evaluation_fields(const MaterialEvaluation& line) {
  nlohmann::ordered_json fields{{"material", line.material.name()}, {"verdict", name_of(line.verdict.kind)}};
  for (const Color color : {white, black}) {
    const std::string side = color == white ? "white_" : "black_";
    fields[side + "wins"] = std::round(1000 * line.won[color]) / 1000;
    fields[side + "mating_potential"] = line.mating_potential[color];
    fields[side + "discount"] = line.discount[color];
    fields[side + "multiplier"] = line.multiplier[color];
  }
  fields["balance"] = line.balance;
  fields["offset"] = line.offset;
  fields["trivial_draw"] = line.trivial_draw_plies.has_value();
  fields["trivial_draw_plies"] = nullptr;
  if (line.trivial_draw_plies) fields["trivial_draw_plies"] = *line.trivial_draw_plies;
  return fields;
}

std::string evaluation_cell(const nlohmann::ordered_json& value) {
  if (value.is_boolean()) return value.get<bool>() ? "1" : "0";
  return value.is_null() ? "" : value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace

std::string to_delimited(std::span<const MaterialEvaluation> lines, char delimiter) {
  std::string text;
  const nlohmann::ordered_json header = evaluation_fields({});
  for (const auto& field : header.items()) text += field.key() + delimiter;
  text.back() = '\n';
  for (const MaterialEvaluation& line : lines) {
    for (const auto& value : evaluation_fields(line)) text += evaluation_cell(value) + delimiter;
    text.back() = '\n';
  }
  return text;
}

std::string to_json(std::span<const MaterialEvaluation> lines) {
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const MaterialEvaluation& line : lines) list.push_back(evaluation_fields(line));
  return list.dump(2);
}

}  // namespace ducktb
