#include "analysis/report.h"

#include <algorithm>
#include <cmath>

#include "analysis/colour_groups.h"
#include "analysis/examples.h"
#include "analysis/promoted_results.h"
#include "analysis/quiet_sample.h"
#include "base/units.h"
#include "chess/fen.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

// Works with the colours as the file has them, and turns the report round at the end.
class Reporter {
 public:
  Reporter(const Tablebase& tables, const Material& material, const ReportOptions& options)
      : tables_(tables),
        options_(options),
        table_(tables.table(material)),
        layout_(table_.layout()),
        swapped_(material != layout_.material()),
        groups_(tables.variant(), layout_, swapped_),
        sample_(tables, table_, options.sample, options.seed),
        results_(tables, material.men()) {
    report_.material = material;
    report_.rules = tables.variant().rules;
    report_.metric = tables.metric();
    report_.checksum = table_.info().checksum;
    report_.statistics = stored_statistics(tables, material);
    report_.sample = options.sample;
    report_.seed = options.seed;
    report_.whole.name = "all";
    for (const std::string& name : groups_.names()) report_.by_colour.emplace_back().name = name;
  }

  const Group& sample_whole() {
    for (const Color side : {white, black}) {
      const SideStatistics& stored = report_.statistics[side];
      report_.whole.all[side] = {stored.wins, stored.draws, stored.losses};
    }
    count_sample();
    report_.whole.verdict = verdict_on(report_.whole.telling());
    return report_.whole;
  }

  TableReport run() {
    const Survey survey = survey_table(tables_, table_, groups_, options_, sample_);
    sample_whole();
    report_.part_read = survey.part_read;
    for (const Color side : {white, black}) count_side(side, survey.sides[side]);
    for (Group& group : report_.by_colour) group.verdict = verdict_on(group.telling());
    find_examples(survey);
    return report_;
  }

 private:
  // From the file's colours to the report's, and back.
  Color turned(Color color) const { return swapped_ ? ~color : color; }

  void count_side(Color side, const Survey::Counts& counted) {
    const auto placements = [&](std::uint64_t weighted) -> std::uint64_t {
      return std::llround(static_cast<double>(weighted) / report_.part_read / static_cast<double>(layout_.repeats()));
    };
    report_.duck_decides[turned(side)] = placements(counted.duck_decides);
    if (counted.by_colour.empty()) return;
    const std::vector<std::uint64_t> touching = groups_.touching_placements();
    for (std::size_t group = 0; group < touching.size(); ++group) {
      const Outcomes& outcomes = counted.by_colour[group];
      const std::uint64_t unstored_wins = tables_.variant().has_duck() ? touching[group] / layout_.repeats() : 0;
      report_.by_colour[group].all[turned(side)] = {placements(outcomes.wins) + unstored_wins,
                                                    placements(outcomes.draws), placements(outcomes.losses)};
    }
  }

  void count_sample() {
    for (const SampledPosition& drawn : sample_.search(results_.evaluator())) {
      const auto count_in = [&](Group& group) {
        group.sampled[turned(drawn.position.to_move)].add(*drawn.score);
        if (drawn.quiet) group.quiet[turned(drawn.position.to_move)].add(*drawn.score);
      };
      count_in(report_.whole);
      if (!report_.by_colour.empty()) count_in(report_.by_colour[groups_.group_of(drawn.position)]);
    }
  }

  std::optional<Color> winner_in(const Group& group) const {
    if (group.verdict.kind < Verdict::mostly_won || !group.verdict.winner) return std::nullopt;
    return turned(*group.verdict.winner);
  }

  void find_examples(const Survey& survey) {
    report_.zugzwangs = as_examples(find_zugzwangs(tables_, table_, survey, options_.examples));
    std::vector<std::optional<Color>> winners;
    for (const Group& group : report_.by_colour.empty() ? std::span(&report_.whole, 1) : std::span(report_.by_colour))
      winners.push_back(winner_in(group));
    report_.fortresses =
        as_examples(find_fortresses(tables_, results_, table_, survey, groups_, winners, options_.examples));
  }

  Examples as_examples(const FoundPositions& found) const {
    Examples examples{{}, found.cut_short};
    for (const auto& [position, score, passed] : found.positions)
      examples.list.push_back({to_fen(swapped_ ? with_colours_swapped(position) : position), score, passed});
    return examples;
  }

  const Tablebase& tables_;
  const ReportOptions& options_;
  const TableFile& table_;
  const Layout& layout_;
  bool swapped_;
  ColourGroups groups_;
  QuietSample sample_;
  PromotedResults results_;
  TableReport report_;
};

}  // namespace

Position with_colours_swapped(Position position) {
  for (Man& man : position.men()) {
    man.color = ~man.color;
    man.square = static_cast<std::uint8_t>(Symmetry::half_turn()(man.square));
  }
  position.to_move = ~position.to_move;
  for (Square* square : {&position.duck, &position.passed, &position.passer}) *square = Symmetry::half_turn()(*square);
  return position;
}

Statistics stored_statistics(const Tablebase& tables, const Material& material) {
  const TableInfo& info = tables.table(material).info();
  if (material == info.material) return info.statistics;
  Statistics statistics{info.statistics[black], info.statistics[white]};
  for (SideStatistics& side : statistics)
    if (!side.longest_win_fen.empty())
      side.longest_win_fen = to_fen(with_colours_swapped(parse_fen(tables.variant(), side.longest_win_fen)));
  return statistics;
}

std::size_t report_cache_bytes(std::uint64_t memory) {
  return (memory > 0 ? memory : std::min(2048 * mebibyte, find_resources().default_budget())) / 2;
}

Group sample_whole(const Tablebase& tables, const Material& material, const ReportOptions& options) {
  Group whole;
  run_on_threads(options.threads, [&] { whole = Reporter(tables, material, options).sample_whole(); });
  return whole;
}

TableReport make_report(const Tablebase& tables, const Material& material, const ReportOptions& options) {
  TableReport report;
  run_on_threads(options.threads, [&] { report = Reporter(tables, material, options).run(); });
  return report;
}

}  // namespace ducktb
