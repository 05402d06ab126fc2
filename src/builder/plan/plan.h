#pragma once

#include <span>
#include <string>
#include <tuple>

#include "builder/table_builder.h"

namespace ducktb {

// What stands where a table belongs.
struct Finding {
  enum class State : std::uint8_t { missing, finished, bad };

  State state = State::missing;
  std::string fault;      // if it is bad
  BuildResult result;     // if it is finished
  bool unpacked = false;  // finished, but dense, and this build will pack it
};

enum class Scrutiny : std::uint8_t { attributes, every_chunk };

Finding examine(const Material& material, const BuildOptions& options, Scrutiny scrutiny);

struct PlannedTable {
  Material material;
  std::vector<std::size_t> successors;  // places in the plan, all before this one
  Needs needs;
  Finding found;
  bool asked_for = false;

  bool finished() const { return found.state == Finding::State::finished; }
  bool has_work_left() const { return !finished() || found.unpacked; }
};

using Plan = std::vector<PlannedTable>;

// A capture takes a man and a promotion a pawn, so this order puts every table after its successors.
struct BuildOrder {
  bool operator()(const Material& a, const Material& b) const {
    return std::tuple(a.men(), a.pawns(), a) < std::tuple(b.men(), b.pawns(), b);
  }
};

// The tables and all that they need, each after its successors. The ranks of a team call these two together.
std::vector<Material> in_build_order(std::span<const Material> materials, const BuildOptions& options);
// The options are settled.
Plan make_plan(std::span<const Material> materials, const BuildOptions& options);

// What the unfinished tables need together: the sums of entries and files, and the greatest of the rest.
Needs total_needs(const Plan& plan);

// The threads that a table keeps busy on each rank. Any more are better spent on other tables.
int busy_threads(const Needs& needs, int most, int ranks = 1);

}  // namespace ducktb
