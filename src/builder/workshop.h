#pragma once

#include <exception>
#include <functional>

#include "builder/solve/stages.h"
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
  const Stages& stages;
  std::function<bool()> must_stop;  // once true, it stays so

  void heed_stop() const {
    if (must_stop()) throw Interrupted();
  }

  // A rank among others focuses on the keys that list_keys(keys) adds.
  template <class ListKeys>
  void focus(ListKeys list_keys) const {
    if (team.size() == 1) return;
    std::vector<Journal::Key> keys;
    list_keys(keys);
    journal.focus(std::move(keys));
  }

  // Or on those that list_keys(job, keys) adds for its jobs.
  template <class ListKeys>
  void focus_on_own(const Deal& deal, ListKeys list_keys) const {
    focus([&](auto& keys) {
      for (std::uint64_t job = 0; job < deal.jobs; ++job)
        if (deal.owns(job)) list_keys(job, keys);
    });
  }
};

}  // namespace ducktb
