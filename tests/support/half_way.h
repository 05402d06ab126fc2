#pragma once

#include <atomic>
#include <optional>
#include <utility>

#include "builds.h"

namespace ducktb::testing {

// Stops a build once a phase has come half way, and notes how the next run begins.
struct HalfWay final : BuildObserver {
  HalfWay(const Rebuild& rebuild, Phase phase) : stop_in(phase) {
    BuildOptions options = rebuild.options();
    options.threads = 1;
    EXPECT_THROW(build(rebuild, options), Stopped);
    stop_in.reset();
  }

  void build(const Rebuild& rebuild, BuildOptions options) {
    options.observer = this;
    options.stop = &stop;
    stop = false;
    first.reset();
    notes.clear();
    build_tables(std::vector{rebuild.material()}, options);
  }

  void on_progress(const Material& /*material*/, const Progress& progress) override {
    if (!first) first = progress;
    if (progress.phase == stop_in && 2 * progress.done >= progress.total) stop = true;
    EXPECT_GE(progress.fraction, std::exchange(fraction, progress.fraction));
  }
  void on_note(std::string_view text) override { notes += text; }

  std::optional<Phase> stop_in;
  std::atomic<bool> stop = false;
  std::optional<Progress> first;
  double fraction = 0;
  std::string notes;
};

}  // namespace ducktb::testing
