#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options.h"
#include "probe/best_moves.h"

namespace ducktb {

struct ProbeRequest {
  bool full = false;  // every move and the Duck map
  bool line = false;  // best play to the end
  std::string move;   // the piece move that the map is for; empty: the best
};

// All that `probe` says about one position.
struct ProbeReport {
  Position position;
  Score score;
  std::optional<RatedTurn> best;
  bool passes_fifty_moves = false;
  std::optional<std::vector<RatedTurn>> moves;
  std::optional<Move> mapped_move;
  DuckMap duck_map;
  std::optional<std::vector<Turn>> line;
};

ProbeReport make_probe_report(const Tablebase& tables, const Position& position, const ProbeRequest& request);

// Each of these ends with a newline.
std::string probe_text(const Tablebase& tables, const ProbeReport& report);
std::string probe_tsv(const ProbeReport& report);
std::string probe_json(const Tablebase& tables, const ProbeReport& report);
std::string probe_error_json(std::string_view input, std::uint64_t line_number, std::string_view reason);

}  // namespace ducktb
