#pragma once

#include <map>
#include <mutex>
#include <string>

#include "builder/options.h"

namespace ducktb {

// Shows a build on standard error: one line that keeps changing on a terminal, plain lines in a log.
class ProgressDisplay final : public BuildObserver {
 public:
  ProgressDisplay();
  ~ProgressDisplay() override;

  void on_start(const Material& material, std::size_t tables_left) override;
  void on_progress(const Material& material, const Progress& progress) override;
  void on_finish(const BuildResult& result) override;
  void on_note(std::string_view text) override;

 private:
  using Clock = BuildOptions::Clock;

  struct Running {
    Clock::time_point shown_at = Clock::now();
    std::optional<std::uint64_t> shown_changes;
    std::string status;
  };

  void print_line(std::string_view text);
  void redraw() const;

  bool terminal_;
  std::mutex mutex_;
  std::map<Material, Running> running_;
  std::size_t tables_left_ = 0;
};

// build_tables, shown by a ProgressDisplay.
std::vector<BuildResult> build_with_progress(std::span<const Material> materials, BuildOptions options);

double total_seconds(const BuildResult& result);

}  // namespace ducktb
