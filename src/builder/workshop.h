#pragma once

#include <exception>
#include <functional>

#include "builder/tasks.h"
#include "builder/team.h"
#include "io/scratch/journal.h"

namespace ducktb {

// Leaves a step half done, since the build is to stop.
struct Interrupted : std::exception {};

// What the passes of one table work with.
struct Workshop {
  Team& team;
  Tasks& tasks;
  Journal& journal;
  std::function<bool()> must_stop;  // once true, it stays so

  void heed_stop() const {
    if (must_stop()) throw Interrupted();
  }
};

}  // namespace ducktb
