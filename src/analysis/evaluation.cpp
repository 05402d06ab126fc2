#include "analysis/evaluation.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>

#include "analysis/tactics.h"
#include "kernels/runs/entry_run.h"
#include "platform/parallel.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

constexpr int longest_trivial_tactic = 4;  // in the winner's moves

// The moves that it has, on average, when each other square is empty with a chance of 0.7.
double mobility(const PieceType& piece) {
  double moves = 0;
  for (Square from = 0; from < 64; ++from) {
    std::array<double, 64> reach{};
    for (const Step& step : piece.steps_from(white, from)) {
      const double use = step.mode == Mode::move_or_capture ? 1 : step.mode == Mode::capture_only ? 2.0 / 3 : 1.0 / 3;
      reach[step.to] = std::min(1.0, reach[step.to] + use * std::pow(0.7, count(step.path)));
    }
    for (const double chance : reach) moves += chance;
  }
  return moves / 64;
}

int nominal_value(const Variant& variant, std::string_view side) {
  const double per_move = 325 / mobility(variant.pieces['N']);
  int value = 0;
  for (const char kind : side)
    value += is_pawn(kind) ? 100 : static_cast<int>(std::lround(per_move * mobility(variant.pieces[kind])));
  return value;
}

// The moves that the mover needs to cash in, wherever the Duck lets it win; more than the longest trivial tactic
// if that does not suffice.
int moves_to_cash_in(const Variant& variant, const Evaluator& evaluator, const Position& position) {
  Bitboard winning = all_squares;
  if (variant.has_duck()) {
    const Merge merged = evaluator.merge(position);
    winning = 0;
    for (const Square duck : SquaresOf(merged.empty())) winning |= merged.at(duck).is_win() ? bit(duck) : 0;
    if (winning == 0) return 0;
  }
  const TacticSearch search(variant, evaluator, position.to_move, Score::win(0));
  int moves = 1;
  while (moves <= longest_trivial_tactic && (search.failures(position, moves) & winning) != 0) ++moves;
  return moves;
}

// An entry has only the two worst Duck squares, so under Duck rules any position may hold a win.
Bitboard lanes_that_may_win(const Chunk& chunk, Index offset) {
  if (chunk.shape().duck) return all_squares;
  EntryRun run;
  load_run(chunk, offset, 1, Symmetry(), run);
  return scores_between(run.score, Score::win(Score::max_plies), Score::win(0));
}

// The plies within which every win of the table is cashed in, if they are few. It looks at every won position.
std::optional<int> trivial_draw_plies(const Tablebase& tables, const TableFile& table) {
  const Layout& layout = table.layout();
  const Variant& variant = tables.variant();
  std::vector<int> longest(layout.chunks());
  std::atomic<bool> too_long = false;
  const Evaluator evaluator = tables.evaluator();
  parallel_for(layout.chunks(), [&](Index number) {
    if (too_long) return;
    const auto chunk = tables.chunk(table, number);
    for (Index offset = 0; offset < layout.chunk_entries() && !too_long; offset += 64) {
      for (const Square lane : SquaresOf(lanes_that_may_win(*chunk, offset))) {
        const std::optional<Position> position = layout.position_at(number << layout.chunk_bits() | (offset + lane));
        if (position) longest[number] = std::max(longest[number], moves_to_cash_in(variant, evaluator, *position));
        if (longest[number] > longest_trivial_tactic) {
          too_long = true;
          return;
        }
      }
    }
  });
  if (too_long) return std::nullopt;
  return std::max(0, 2 * *std::ranges::max_element(longest) - 1);
}

class MaterialJudge {
 public:
  MaterialJudge(const Tablebase& tables, const ReportOptions& options) : tables_(tables), options_(options) {}

  MaterialEvaluation evaluate(const Material& material) {
    const Group& whole = whole_of(material);
    MaterialEvaluation line;
    line.material = material;
    line.verdict = whole.verdict;
    for (const Color color : {white, black}) line.won[color] = won_share(whole.telling(), color);
    if (line.won[white] + line.won[black] < 0.01)
      line.trivial_draw_plies = trivial_draw_plies(tables_, tables_.table(material));
    for (const Color color : {white, black}) {
      const std::string& side = material.side(color);
      const auto pawns = std::ranges::count_if(side, is_pawn);
      line.mating_potential[color] = beats_bare_king(side);
      line.discount[color] = line.won[color] < 0.5;
      const double discounted = pawns == 0 ? 0.125 : pawns == 1 ? 0.25 : 0.5;
      line.multiplier[color] = line.trivial_draw_plies ? 0 : line.discount[color] ? discounted : 1;
    }
    line.balance =
        nominal_value(tables_.variant(), material.side(white)) - nominal_value(tables_.variant(), material.side(black));
    const double lead = line.won[white] - line.won[black];
    if (line.balance != 0 && line.balance * lead <= 0)
      line.offset = static_cast<int>(std::lround(400 * lead)) - line.balance;
    return line;
  }

 private:
  const Group& whole_of(const Material& material) {
    auto known = samples_.find(material);
    if (known == samples_.end()) known = samples_.emplace(material, sample_whole(tables_, material, options_)).first;
    return known->second;
  }

  bool beats_bare_king(const std::string& side) {
    const Material material(side, "K");
    // Most sides win so clearly that a small sample shows it.
    ReportOptions glance = options_;
    glance.sample = std::min<std::uint64_t>(options_.sample, 100);
    if (!samples_.contains(material) && won_share(sample_whole(tables_, material, glance).quiet, white) > 0.9)
      return true;
    const Verdict verdict = whole_of(material).verdict;
    return verdict.kind != Verdict::drawn && verdict.winner != black;
  }

  const Tablebase& tables_;
  ReportOptions options_;
  std::map<Material, Group> samples_;
};

}  // namespace

std::vector<MaterialEvaluation> evaluate_materials(const Tablebase& tables, std::span<const Material> materials,
                                                   const ReportOptions& options) {
  MaterialJudge judge(tables, options);
  std::vector<MaterialEvaluation> lines;
  run_on_threads(options.threads, [&] {
    for (const Material& material : materials) lines.push_back(judge.evaluate(material));
  });
  return lines;
}

}  // namespace ducktb
