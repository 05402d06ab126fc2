#include <gtest/gtest.h>

#include <algorithm>

#include "../support/random_positions.h"
#include "../support/run_program.h"
#include "../support/tables.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "io/table_file.h"

namespace ducktb::testing {
namespace {

struct ProbedSquare {
  Score score;
  std::string words;
  Square duck;
};

// The position once for each square that the Duck may stand on.
std::vector<Position> with_each_duck(const Variant& variant, Position position) {
  if (!variant.has_duck()) return {position, position};
  std::vector<Position> positions;
  for (const Square duck : SquaresOf(~position.occupied())) {
    position.duck = duck;
    positions.push_back(position);
  }
  return positions;
}

ProbedSquare read_probe_line(std::istream& lines, Square duck) {
  std::array<std::string, 4> fields;
  for (std::size_t field = 0; field < fields.size(); ++field)
    std::getline(lines, fields[field], field < 3 ? '\t' : '\n');
  if (fields[1] == "draw") return {Score::draw(), "draw", duck};
  const int plies = std::stoi(fields[2]);
  return {fields[1] == "win" ? Score::win(plies) : Score::loss(plies), fields[1] + ' ' + fields[2], duck};
}

// What the script should print, worked out from `probe` by the definition of an entry.
std::string entries_by_probe(const std::filesystem::path& dir, const Variant& variant,
                             const std::vector<Position>& positions) {
  std::string fens;
  for (const Position& position : positions)
    for (const Position& each : with_each_duck(variant, position)) fens += to_fen(each) + '\n';
  const ProgramResult probed =
      run_ducktb({"probe", "--dir", dir, "--rules", std::string(name_of(variant.rules)), "--format", "tsv"}, fens);
  EXPECT_EQ(probed.status, 0) << probed.err;

  std::istringstream lines(probed.out);
  std::string entries;
  for (const Position& position : positions) {
    std::vector<ProbedSquare> squares;
    for (const Position& each : with_each_duck(variant, position)) squares.push_back(read_probe_line(lines, each.duck));
    std::ranges::sort(squares, {}, &ProbedSquare::score);
    entries += to_fen(position) + '\t' + squares[0].words + '\t' + squares[1].words + '\t' +
               (squares[0].score == squares[1].score ? "-" : square_name(squares[0].duck)) + '\n';
  }
  return entries;
}

void expect_script_agrees(const Variant& variant, std::string_view name) {
  SCOPED_TRACE(name);
  const std::filesystem::path dir = shared_tables({name}, variant);
  const Material material = Material::parse(variant, name);
  std::mt19937_64 random(3);
  std::vector<Position> positions(60);
  std::string fens;
  for (Position& position : positions) {
    position = random_position(variant, material, random);
    fens += to_fen(position) + '\n';
  }
  const ProgramResult read = run_program(
      {DUCKTB_SOURCE_DIR "/scripts/read_table.py", table_path(dir, variant.rules, Metric::dtm, material)}, fens);
  EXPECT_EQ(read.err, "");
  EXPECT_EQ(read.out, entries_by_probe(dir, variant, positions));
}

TEST(ReadTableScript, AgreesWithProbeUnderDuckRules) {
  for (const char* name : {"KvK", "KRvK", "KLvK", "KPvK", "KQvKR", "KNvKP", "KPPvK"}) expect_script_agrees({}, name);
}

TEST(ReadTableScript, AgreesWithProbeUnderOrthodoxRules) {
  for (const char* name : {"KPvK", "KQvKK"}) expect_script_agrees(variant_of(Rules::orthodox), name);
}

}  // namespace
}  // namespace ducktb::testing
