#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/outcomes.h"
#include "probe/tablebase.h"

namespace ducktb {

struct Example {
  std::string fen;
  Score score;   // for the side to move
  Score passed;  // for the other side, if it had the move
};

struct Examples {
  std::vector<Example> list;
  bool cut_short = false;  // there may be others
};

// In all of it, White is the side that `material` names first, whichever way round the file holds them.
struct TableReport {
  Material material;
  Rules rules = Rules::duck;
  Metric metric = Metric::dtm;
  std::uint64_t checksum = 0;
  Statistics statistics;  // counts, histograms, longest wins and their FENs

  Group whole;
  std::vector<Group> by_colour;  // empty with fewer than two colour-bound pieces
  // Placements whose result, and not only its plies, changes when the Duck has to leave its best square.
  std::array<std::uint64_t, 2> duck_decides{};
  Examples zugzwangs;
  Examples fortresses;

  std::uint64_t sample = 0;  // positions drawn for each side to move
  std::uint64_t seed = 0;
  // Below 1, the counts of `by_colour` and `duck_decides` are estimates, and examples may have been missed.
  double part_read = 1;
};

struct ReportOptions {
  std::uint64_t sample = 2000;
  std::uint64_t seed = 1;
  std::size_t examples = 4;                        // of each kind, at most
  int threads = 0;                                 // 0: what the machine allows
  std::optional<int> read_percent = std::nullopt;  // of the table; by default all, unless it is large
};

// The cache for reports in a process of this much memory, or if that is 0, of what the machine can spare. Tactics with
// a promotion read all over the tables that it leads to.
std::size_t report_cache_bytes(std::uint64_t memory);

// Takes about a second for four men, and some seconds for more. The same for any number of threads.
// Throws MissingTable or BadTable.
TableReport make_report(const Tablebase& tables, const Material& material, const ReportOptions& options = {});

// The report's `whole` alone, which needs no more of the table than its sample.
Group sample_whole(const Tablebase& tables, const Material& material, const ReportOptions& options);

// Turned by half, so that each man moves as it did.
Position with_colours_swapped(Position position);

// The statistics in the file, with White as `material` has it. Instant.
Statistics stored_statistics(const Tablebase& tables, const Material& material);

// One JSON object on one line; docs/statistics.md lists its fields.
std::string to_json(const TableReport& report);

// For a terminal, with the histogram as a plot.
std::string to_text(const TableReport& report);

}  // namespace ducktb
