#pragma once

#include <span>
#include <string>

#include "builder/table_builder.h"

namespace ducktb {

// What stands where a table belongs.
struct Finding {
  enum class State : std::uint8_t { missing, finished, bad };

  State state = State::missing;
  std::string fault;   // if it is bad
  BuildResult result;  // if it is finished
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
};

using Plan = std::vector<PlannedTable>;

// The tables and all that they need, each after its successors. The options are settled.
Plan make_plan(std::span<const Material> materials, const BuildOptions& options);

// What the unfinished tables need together: the sums of entries and files, and the greatest of the rest.
Needs total_needs(const Plan& plan);

// Why the plan cannot be carried out with this memory and disk, in one line; empty if it can.
std::string shortage(const Plan& plan, const BuildOptions& options);

}  // namespace ducktb
