#include "builder/plan/cost.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "builder/output/packing.h"
#include "builder/sharing.h"

namespace ducktb {
namespace {

struct PhaseNanoseconds {
  double set_up;
  double passes;
  double compressing;

  PhaseNanoseconds times(const PhaseNanoseconds& part) const {
    return {set_up * part.set_up, passes * part.passes, compressing * part.compressing};
  }
};

// For an entry of a five-man Duck table, by its pawns. They are fitted to all 110 such tables, scaled to Zen 5.
constexpr std::array<PhaseNanoseconds, 4> five_man_nanoseconds{{{1.5, 36, 10}, {6, 33, 9}, {25, 50, 11}, {45, 75, 22}}};
constexpr PhaseNanoseconds orthodox_part{0.58, 0.16, 0.44};
// By men. Seven are extrapolated.
constexpr std::array<double, max_table_men + 1> passes_growth{0, 0, 0.7, 0.7, 0.7, 1, 1.6, 2.4};
// Counting to a capture or a pawn's move makes fewer plies, and fewer different scores.
constexpr PhaseNanoseconds shallow_metric_part{0.6, 0.55, 0.72};
constexpr double shallow_file_part = 0.66;
// Like pieces make more links as outer men.
constexpr double folded_passes = 1.3;
// What any table takes, whatever its size.
constexpr double duck_fixed_seconds = 0.025;
constexpr double orthodox_fixed_seconds = 0.012;

double usual_value(std::string_view side) {
  double value = 0;
  for (const char kind : side.substr(1)) value += is_pawn(kind) ? 1 : kind == 'Q' ? 9 : is_one_of(kind, "BNK") ? 3 : 5;
  return value;
}

struct Balance {
  double lead;
  double defence;  // what the weaker side has
};

Balance balance_of(const Material& material) {
  const double one = usual_value(material.side(white));
  const double other = usual_value(material.side(black));
  return {std::abs(one - other), std::min(one, other)};
}

// The passes take longest where most positions are won, but slowly. Routs and draws settle early.
double stubbornness(const Material& material) {
  const auto [lead, defence] = balance_of(material);
  const bool rout = defence == 0 || lead > 7;
  const bool drawn = lead < 1 || (lead <= 3 && defence >= 5);
  return rout ? 0.8 : drawn ? 0.75 : 1.3;
}

double nanoseconds_an_entry(const Material& material, const Needs& needs, const BuildOptions& options) {
  const bool duck = options.variant.has_duck();
  if (options.kernel == Kernel::reference) return duck ? 12'000 : 6'000;
  PhaseNanoseconds time = five_man_nanoseconds[std::min(material.pawns(), 3)];
  time.passes *= passes_growth[material.men()] * stubbornness(material);
  time.passes *= std::min(1.0, static_cast<double>(needs.solved_entries) / static_cast<double>(needs.entries) *
                                   (needs.folds_like_pieces ? folded_passes : 1));
  if (options.metric != Metric::dtm) time = time.times(shallow_metric_part);
  if (!duck) time = time.times(orthodox_part);
  if (options.metric != Metric::wdl && options.compression == Compression::best) time.compressing = duck ? 340 : 120;
  if (needs.packs_straight) time = time.times({0.125, 1, 0.125});
  return time.set_up + time.passes + time.compressing;
}

// A small table costs more for each entry.
double packing_seconds(double entries, const BuildOptions& options) {
  if (!leaves_packed(options)) return 0;
  return (0.06 + std::min(entries, 4e6) * 65e-9 + entries * 72e-9) * (options.variant.has_duck() ? 1 : 0.45);
}

// Results take most room where they are most mixed: with a small lead.
double bits_of_a_result(const Material& material, bool duck) {
  const auto [lead, defence] = balance_of(material);
  if (defence == 0) return duck ? 0.01 : 0.04;
  const double clarity = lead < 1 ? 3 : lead;  // equal sides mostly draw
  return (duck ? 0.65 * std::exp(-clarity / 4.5) : 0.31 * std::exp(-clarity / 6.5)) * (material.men() > 5 ? 1.4 : 1);
}

// The table's needs give the size of a dense file of depth to mate, compressed fast.
double file_bytes_of(const PlannedTable& table, const BuildOptions& options) {
  const Needs& needs = table.needs;
  const bool duck = options.variant.has_duck();
  if (options.metric == Metric::wdl)
    return (5 << 10) + static_cast<double>(needs.entries) * bits_of_a_result(table.material, duck) / 8;
  const double dense = static_cast<double>(needs.file) * (options.metric == Metric::dtm ? 1 : shallow_file_part);
  if (options.compression == Compression::packed) return dense * 0.155 / static_cast<double>(needs.orders);
  return options.compression == Compression::best ? dense * 0.8 : dense;
}

int ranks_in(const BuildOptions& options) { return options.team != nullptr ? options.team->size() : 1; }

}  // namespace

Cost table_cost(const PlannedTable& table, const BuildOptions& options, double slowness) {
  const auto entries = static_cast<double>(table.needs.entries);
  const double fixed = options.variant.has_duck() ? duck_fixed_seconds : orthodox_fixed_seconds;
  const auto orders = static_cast<double>(table.needs.orders);
  const double solving =
      table.found.unpacked ? 0 : entries * nanoseconds_an_entry(table.material, table.needs, options) * 1e-9;
  const double core_seconds = slowness * (fixed + solving + packing_seconds(entries / orders, options));
  // Amdahl's law, fitted to replays of traced builds: five men gain at most 240 times, and six 1,900 times.
  const double serial_part = std::min(1.0, 64 / std::sqrt(entries));
  const double cores = options.threads * ranks_in(options);
  return {static_cast<std::uint64_t>(file_bytes_of(table, options)), core_seconds,
          core_seconds * (serial_part + (1 - serial_part) / cores)};
}

Cost total_cost(const Plan& plan, const BuildOptions& options, double slowness) {
  Cost total;
  std::vector<double> chain(plan.size());  // the time until each table is done, if only its successors held it up
  double busy_seconds = 0;
  for (std::size_t place = 0; place < plan.size(); ++place) {
    const PlannedTable& table = plan[place];
    if (!table.has_work_left()) continue;
    const Cost cost = table_cost(table, options, slowness);
    if (!table.finished()) total.file_bytes += cost.file_bytes;
    total.core_seconds += cost.core_seconds;
    for (const std::size_t successor : table.successors) chain[place] = std::max(chain[place], chain[successor]);
    chain[place] += cost.wall_seconds;
    total.wall_seconds = std::max(total.wall_seconds, chain[place]);
    // Ranks build one table at a time. One process runs tables side by side on the threads that each keeps busy.
    BuildOptions own = options;
    if (ranks_in(options) == 1) own.threads = threads_in_company(table.needs, options.threads);
    busy_seconds += table_cost(table, own, slowness).wall_seconds * own.threads / options.threads;
  }
  total.wall_seconds = std::max(total.wall_seconds, busy_seconds);
  return total;
}

}  // namespace ducktb
