#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "builder/options.h"

namespace ducktb {

struct TableStatus {
  enum class State : std::uint8_t { finished, unpacked, running, saved, missing, bad };

  Material material;
  State state = State::missing;
  double fraction = 0;
  std::string host;  // these three while it runs, if its builder has told them
  int process = 0;
  std::optional<double> seconds_left;
  std::string fault;  // if it is bad
};

std::string_view name_of(TableStatus::State state);

// It changes nothing, and reads only a file's attributes.
TableStatus status_of(const Material& material, const BuildOptions& options);

// The tables of which the folder has any trace: a file, a lock or saved work.
std::vector<Material> materials_begun(const BuildOptions& options);

}  // namespace ducktb
