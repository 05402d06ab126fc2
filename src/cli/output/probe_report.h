#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options.h"
#include "probe/tables_at_hand.h"

namespace ducktb {

struct ProbeRequest {
  Metric metric = Metric::dtm;
  Format format = Format::text;
  bool full = false;  // every move and the Duck map
  bool line = false;  // best play to the end
  std::string move;   // the piece move that the map or the TSV row is for; empty: the best
};

// All that `probe` says about one position.
struct ProbeReport {
  Variant variant;
  Metric metric = Metric::dtm;
  Position position;
  Score score;    // by the metric
  Rating rating;  // under the 50-move rule; not for TSV
  std::optional<Turn> best;
  bool passes_fifty_moves = false;
  std::optional<std::vector<RankedMove>> moves;
  std::vector<RankedMove> duck_map;
  std::optional<std::vector<Turn>> line;

  Score score_of(const RankedMove& move) const;
  // Empty for a draw, and where the tables hold no depths.
  std::optional<int> plies_of(Score value) const;
};

ProbeReport make_probe_report(const TablesAtHand& tables, const Position& position, const ProbeRequest& request);

// Each of these ends with a newline.
std::string probe_text(const ProbeReport& report);
std::string probe_tsv(const ProbeReport& report);
std::string probe_json(const ProbeReport& report);
std::string probe_error_json(std::string_view input, std::uint64_t line_number, std::string_view reason);

}  // namespace ducktb
