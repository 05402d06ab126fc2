#include <gtest/gtest.h>

#include <algorithm>

#include "../support/made_up_table.h"
#include "../support/random_positions.h"
#include "../support/run_program.h"
#include "../support/tables.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "probe/tablebase.h"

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
  for (const char* name : {"KvK", "KRvK", "KLvK", "KPvK", "KQvKR"}) expect_script_agrees({}, name);
}

TEST(ReadTableScript, AgreesWithProbeUnderOrthodoxRules) {
  for (const char* name : {"KPvK", "KQvKK"}) expect_script_agrees(variant_of(Rules::orthodox), name);
}

std::string in_script_words(Score score) {
  return std::string(result_name(score)) + (score.is_draw() ? "" : ' ' + std::to_string(score.plies()));
}

// Positions whose entries are not draws, from all over a made-up table, every other one mirrored.
std::vector<Position> positions_with_entries(const TableFile& table) {
  const Layout& layout = table.layout();
  std::vector<Position> positions;
  for (Index chunk = 0; chunk < layout.chunks(); chunk += layout.chunks() / 50) {
    const Chunk entries = table.read_chunk(chunk);
    Index offset = 0;
    while (entries[offset].score.is_draw()) ++offset;
    std::optional<Position> position = layout.position_at(chunk * layout.chunk_entries() + offset);
    if (!position) continue;
    for (Man& man : position->men()) man.square ^= positions.size() % 2 * 7;
    positions.push_back(*position);
  }
  return positions;
}

// Solving these would take too long, and the index and the numbers are all that the script depends on.
TEST(ReadTableScript, FindsMadeUpEntriesAmongSeveralPawnsAndInTwoByteScores) {
  const TempDir dir;
  for (const TableInfo& info :
       {made_up_info("KPPvK", {}, 2), made_up_info("KPvKP"), made_up_info("KPPPvK", variant_of(Rules::orthodox))}) {
    const std::filesystem::path path = write_made_up_table(dir.path(), info);
    const Tablebase tables({dir.path()}, info.variant, Metric::dtm);
    const std::vector<Position> positions = positions_with_entries(tables.table(info.material));
    ASSERT_GT(positions.size(), 30);
    std::string fens;
    std::string entries;
    for (const Position& position : positions) {
      const Entry entry = tables.stored_entry(position);
      fens += to_fen(position) + '\n';
      entries += to_fen(position) + '\t' + in_script_words(entry.score) + '\t' + in_script_words(entry.second) + '\t' +
                 (entry.has_exception() ? square_name(entry.square) : "-") + '\n';
    }
    EXPECT_EQ(run_program({DUCKTB_SOURCE_DIR "/scripts/read_table.py", path}, fens).out, entries);
  }
}

}  // namespace
}  // namespace ducktb::testing
