#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "analysis/report.h"
#include "analysis/score_words.h"
#include "analysis/tactics.h"

namespace ducktb {
namespace {

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

// Rounding never turns "some" into "none" or "all".
std::string percent(std::uint64_t part, std::uint64_t whole) {
  if (whole == 0) return "-";
  const double share = 100 * static_cast<double>(part) / static_cast<double>(whole);
  if (part > 0 && share < 0.05) return "<0.1%";
  if (part < whole && share >= 99.95) return ">99.9%";
  return fmt::format("{:.1f}%", share);
}

std::string outcomes_line(std::string_view label, const Outcomes& outcomes) {
  const auto cell = [&](std::uint64_t part) {
    return fmt::format("{:>15} {:>6}", with_commas(part), percent(part, outcomes.total()));
  };
  return fmt::format("{:<22}{} {} {}\n", label, cell(outcomes.wins), cell(outcomes.draws), cell(outcomes.losses));
}

std::string group_table(const Group& group) {
  std::string text = fmt::format("{:<22}{:>22} {:>22} {:>22}\n", "", "wins", "draws", "losses");
  for (const Color color : {white, black}) {
    text += outcomes_line(fmt::format("{} to move", name_of(color)), group.all[color]);
    text += outcomes_line(fmt::format("  quiet, of {}", with_commas(group.sampled[color].total())), group.quiet[color]);
  }
  if (&group.telling() == &group.all) text += "Hardly any position is quiet, so the verdict rests on all of them.\n";
  return text;
}

std::string plot(const std::vector<std::uint64_t>& by_plies) {
  constexpr std::size_t most_rows = 20;
  constexpr std::uint64_t longest_bar = 50;
  // An even width, since wins and losses each keep to one parity in most tables.
  const std::size_t width = (by_plies.size() + 2 * most_rows - 1) / (2 * most_rows) * 2;
  std::vector<std::uint64_t> rows((by_plies.size() + width - 1) / width);
  for (std::size_t plies = 0; plies < by_plies.size(); ++plies) rows[plies / width] += by_plies[plies];
  const std::uint64_t highest = *std::ranges::max_element(rows);
  std::string text;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::string plies = fmt::format("{}-{}", row * width, std::min(by_plies.size(), (row + 1) * width) - 1);
    const std::string bar((rows[row] * longest_bar + highest - 1) / highest, '#');
    text += fmt::format("{:>11} {:>15} {}\n", plies, with_commas(rows[row]), bar);
  }
  return text;
}

std::string side_section(const TableReport& report, Color color) {
  const SideStatistics& side = report.statistics[color];
  std::string text = fmt::format("\n{} ({}) to move\n", name_of(color), report.material.side(color));
  const auto plies = [](int number) { return fmt::format("{} {}", number, number == 1 ? "ply" : "plies"); };
  text += side.longest_win_fen.empty()
              ? fmt::format("  Longest win: {}\n", side.wins == 0 ? "none" : plies(side.longest_win))
              : fmt::format("  Longest win: {}, {}\n", plies(side.longest_win), side.longest_win_fen);
  text += fmt::format("  Longest loss: {}\n", side.losses == 0 ? "none" : plies(side.longest_loss));
  if (report.rules == Rules::duck) {
    const std::uint64_t total = report.whole.all[color].total();
    text += fmt::format("  The Duck's duty to move changes the value of {} of the positions, and the result of {}.\n",
                        percent(side.exceptions, total), percent(report.duck_decides[color], total));
  }
  if (!side.wins_by_plies.empty()) text += "  Wins by plies\n" + plot(side.wins_by_plies);
  if (!side.losses_by_plies.empty()) text += "  Losses by plies\n" + plot(side.losses_by_plies);
  return text;
}

// `more` says how to get those that are not listed.
std::string example_section(std::string_view title, const Examples& examples, Metric metric, std::string_view more) {
  const std::string_view none = examples.cut_short ? ": none found" : ": none";
  std::string text = fmt::format("\n{}{}\n", title, examples.list.empty() ? none : "");
  for (const Example& example : examples.list) {
    text += "  " + example.fen;
    if (!example.score.is_draw())
      text += fmt::format("  {}; the other side to move: {}", result_and_plies(example.score, metric),
                          result_and_plies(example.passed, metric));
    text += '\n';
  }
  if (examples.cut_short) text += fmt::format("  This list was cut short, and there may be more: {}.\n", more);
  return text;
}

}  // namespace

std::string to_text(const TableReport& report) {
  std::string text =
      fmt::format("{} ({} rules, {}): {}\n\n{}", report.material.name(), name_of(report.rules), name_of(report.metric),
                  to_words(report.whole.verdict, report.material), group_table(report.whole));
  for (const Group& group : report.by_colour)
    text += fmt::format("\nColour-bound pieces, {}: {}\n{}", group.name, to_words(group.verdict, report.material),
                        group_table(group));
  for (const Color color : {white, black}) text += side_section(report, color);
  text +=
      example_section("Mutual zugzwangs", report.zugzwangs, report.metric, "the command `find --zugzwang` lists all");
  const auto is_won = [](const Group& group) {
    return group.verdict.kind >= Verdict::mostly_won && group.verdict.winner;
  };
  if (report.by_colour.empty() ? is_won(report.whole) : std::ranges::any_of(report.by_colour, is_won))
    text += example_section("Fortresses (quiet draws, whoever moves)", report.fortresses, report.metric,
                            "--examples and --seed give others");

  text += fmt::format(
      "\nQuiet: no tactic of up to {} moves decides it. Counted in a sample of {} for each side, with seed {}.\n",
      quick_tactic_moves, with_commas(report.sample), report.seed);
  if (report.part_read < 1)
    text += fmt::format("Examples, counts by colour and the Duck's changes of result come from {:.2g}% of the table.\n",
                        100 * report.part_read);
  return text + fmt::format("Checksum {:016x}\n", report.checksum);
}

}  // namespace ducktb
