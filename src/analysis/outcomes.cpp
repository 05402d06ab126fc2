#include "analysis/outcomes.h"

#include <fmt/format.h>

namespace ducktb {
namespace {

std::uint64_t total_of(const SideOutcomes& outcomes) { return outcomes[white].total() + outcomes[black].total(); }

}  // namespace

double won_share(const SideOutcomes& outcomes, Color color) {
  const std::uint64_t won = outcomes[color].wins + outcomes[~color].losses;
  return won == 0 ? 0 : static_cast<double>(won) / static_cast<double>(total_of(outcomes));
}

Verdict verdict_on(const SideOutcomes& outcomes) {
  const double decided = won_share(outcomes, white) + won_share(outcomes, black);
  if (decided < 0.1) return {};
  Verdict verdict{decided >= 0.9 ? Verdict::won : decided >= 0.5 ? Verdict::mostly_won : Verdict::mostly_drawn, {}};
  for (const Color color : {white, black})
    if (won_share(outcomes, color) >= 0.75 * decided) verdict.winner = color;
  return verdict;
}

std::string_view name_of(Verdict::Kind kind) {
  constexpr std::array<std::string_view, 4> names{"drawn", "mostly drawn", "mostly won", "won"};
  return names[kind];
}

std::string to_words(const Verdict& verdict, const Material& material) {
  const std::string_view name = name_of(verdict.kind);
  if (verdict.kind == Verdict::drawn) return std::string(name);
  if (!verdict.winner) return fmt::format("{}, with wins for both sides", name);
  return fmt::format("{}{} for {}", name, verdict.kind == Verdict::mostly_drawn ? ", with some wins" : "",
                     material.side(*verdict.winner));
}

const SideOutcomes& Group::telling() const { return total_of(quiet) * 50 > total_of(sampled) ? quiet : all; }

}  // namespace ducktb
