#pragma once

#include <gmock/gmock.h>

#include <utility>

#include "../support/rows.h"
#include "../support/tables.h"
#include "engine/engine.h"

namespace ducktb::testing {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

// A win in 15 plies.
inline const std::string duck_queen_fen = "4k3/8/8/8/4*3/8/8/3QK3 w - - 0 1";

inline std::filesystem::path engine_tables() {
  static const std::filesystem::path dir = [] {
    shared_tables({"KPvK"}, variant_of(Rules::orthodox));
    return shared_tables({"KPvK"});
  }();
  return dir;
}

class Conversation {
 public:
  explicit Conversation(std::string_view greeting, const std::filesystem::path& dir = engine_tables(),
                        bool may_build = false)
      : engine_(settings(dir, may_build), [this](std::string_view line) { answers_.emplace_back(line); }) {
    (*this)(greeting);
  }

  // Says these lines, and returns the answers.
  Fields operator()(std::string_view lines) {
    for (const std::string& line : split(lines, '\n')) engine_.handle(line);
    return std::exchange(answers_, {});
  }

 private:
  static EngineSettings settings(const std::filesystem::path& dir, bool may_build) {
    EngineSettings settings;
    settings.tables.dir = dir;
    settings.may_build = may_build;
    return settings;
  }

  Fields answers_;
  Engine engine_;
};

}  // namespace ducktb::testing
