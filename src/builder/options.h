#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <optional>
#include <string_view>

#include "builder/team.h"
#include "io/deflate/chunk_codec.h"
#include "table/material.h"
#include "table/statistics.h"

namespace ducktb {

enum class Kernel : std::uint8_t { rows, reference };
enum class Phase : std::uint8_t { set_up, solving, compressing, writing };

constexpr std::string_view title_of(Phase phase) {
  constexpr std::array titles{"set-up", "solving", "compressing", "writing"};
  return titles[static_cast<int>(phase)];
}

struct Progress {
  Phase phase = Phase::set_up;
  int ply = 0;                // while solving
  std::uint64_t done = 0;     // the phase's parts that are finished
  std::uint64_t total = 0;    // and all of them
  std::uint64_t changes = 0;  // scores settled so far
  double fraction = 0;        // of the table's whole work: an estimate that never falls
};

struct BuildResult {
  Material material;
  bool built = false;  // false if it was there already
  Statistics statistics;
  std::uint64_t entries = 0;
  std::uint64_t file_bytes = 0;
  std::uint64_t paged_bytes = 0;          // written to the scratch folder for want of memory
  std::array<double, 4> phase_seconds{};  // by Phase, in this run
};

struct PlannedTable;

// Called from any thread, and for several tables at once.
class BuildObserver {
 public:
  virtual ~BuildObserver() = default;
  virtual void on_plan(const std::vector<PlannedTable>& /*plan*/) {}
  virtual void on_start(const Material& /*material*/, std::size_t /*tables_left*/) {}
  virtual void on_progress(const Material& /*material*/, const Progress& /*progress*/) {}
  virtual void on_finish(const BuildResult& /*result*/) {}
  // Only if the build goes on, or has failed before: else its exception tells.
  virtual void on_failure(const Material& /*material*/, std::string_view /*what*/) {}
  // Resumed, waiting for another process, a checkpoint dropped, and so on.
  virtual void on_note(std::string_view /*text*/) {}
};

struct BuildOptions {
  using Clock = std::chrono::steady_clock;

  std::filesystem::path dir;
  std::filesystem::path scratch;  // for checkpoints and paging; empty means beside the tables
  Variant variant;
  Metric metric = Metric::dtm;
  Kernel kernel = Kernel::rows;
  Compression compression = Compression::fast;
  int threads = 0;           // 0: what the machine allows
  std::uint64_t memory = 0;  // in bytes, for this process; 0: most of what the machine allows
  bool replace_bad = false;  // build anew over a damaged or foreign file, or the saved work of other pieces
  std::chrono::duration<double> checkpoint_every{300};
  std::optional<Clock::time_point> deadline;
  const std::atomic<bool>* stop = nullptr;
  BuildObserver* observer = nullptr;
  Team* team = nullptr;
  std::filesystem::path trace;  // if set, each task's time and dependencies are written there

  bool is_signalled() const { return stop != nullptr && stop->load(std::memory_order_relaxed); }
  bool is_past_deadline() const { return deadline && Clock::now() >= *deadline; }
  // A packed table is first written as a dense one.
  Compression dense_compression() const { return compression == Compression::best ? compression : Compression::fast; }
};

// Fills in the threads and the memory where they are 0.
BuildOptions settled(BuildOptions options);

// The folder of a table's checkpoint and paged tiles. It exists only while the table is unfinished.
std::filesystem::path work_folder(const Material& material, const BuildOptions& options);

}  // namespace ducktb
