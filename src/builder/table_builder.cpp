#include "builder/table_builder.h"

#include <fmt/format.h>

#include <algorithm>

#include "builder/output/assembly.h"
#include "builder/output/file_filler.h"
#include "builder/output/packing.h"
#include "builder/plan/memory_plan.h"
#include "builder/set_up/set_up.h"
#include "builder/set_up/smaller_tables.h"
#include "builder/solve/reference_solver.h"
#include "builder/solve/row_solver.h"
#include "io/posix/shared_folder.h"

namespace ducktb {
namespace {

// Takes one table through its phases, from wherever the saved work stands.
class TableBuild {
 public:
  TableBuild(const Material& material, const BuildOptions& options, std::uint64_t memory)
      : options_(options),
        team_(*options.team),
        layout_(options.variant, material),
        tiling_(options.variant, options.metric, material),
        memory_(tiling_, options, memory),
        smaller_(std::in_place, options, memory_.cache_bytes(reads_packed(material, options))),
        tasks_(team_.leads() ? options.trace : std::filesystem::path(), material.name()),
        work_(material, options, memory_.journal_bytes()) {
    info_.variant = options.variant;
    info_.metric = options.metric;
    info_.material = material;
    info_.sources = smaller_->checksums_for(material);
  }

  BuildResult run() {
    work_.protect_other_work();
    if (options_.kernel == Kernel::rows) work_.resume(info_.sources);
    Pace pace(info_.material, options_, work_, tasks_);
    const Workshop workshop{team_, tasks_, work_.journal(), [&pace] { return pace.must_stop(); }};
    BuildResult result{info_.material, true, {}, layout_.entries()};
    if (options_.kernel == Kernel::rows) {
      result.paged_bytes = solve_with_rows(workshop, pace);
      write(workshop, pace,
            [this](Index first, Values& values) { assemble(tiling_, work_.journal(), layout_, first, values); });
    } else {
      write(workshop, pace, [all = solve_with_reference(pace)](Index first, Values& values) {
        for (Index at = 0; at < values.score.size(); ++at) values.set(at, all.get(first + at));
      });
    }
    if (team_.leads()) {
      discard_work();
      result.statistics = info_.statistics;
      await_name(path());
      result.file_bytes = std::filesystem::file_size(path());
    }
    team_.wait_for_all();
    result.phase_seconds = pace.finish();
    return result;
  }

  void discard_work() { work_.discard(tasks_); }

 private:
  std::filesystem::path path(TableKind kind = TableKind::dense) const {
    return table_path(options_.dir, options_.variant.rules, options_.metric, info_.material, kind);
  }

  void set_up(Pace& pace) {
    SuccessorChunks chunks(*smaller_, smaller_->cache(), options_.variant.rules, options_.metric);
    const SetUp set_up(tiling_, chunks, work_.journal());
    pace.run_jobs(set_up.jobs(), 32 * most_tile_rows / tiling_.rows(), [&](std::uint64_t job) { set_up.run(job); });
  }

  // Returns the bytes that it paged out.
  std::uint64_t solve_with_rows(const Workshop& workshop, Pace& pace) {
    if (work_.milestone.phase == Phase::set_up) {
      set_up(pace);
      smaller_.emplace(options_, 4 << 20);  // frees the cache for the tiles; what is left serves the longest win
      release_free_memory_unless_small(options_.memory);
      pace.next_phase();
    }
    if (work_.milestone.phase != Phase::solving) return 0;
    const std::uint64_t paged = solve_by_rows(tiling_, memory_.tile_budget(), workshop, work_, pace);
    if (resident_bytes() > options_.memory / 2) release_free_memory();  // no sooner, since it is serial
    pace.next_phase();
    return paged;
  }

  Values solve_with_reference(Pace& pace) {
    pace.next_phase();
    Values all =
        solve_by_reference(options_.variant, options_.metric, layout_, *smaller_, [&](int pass, std::uint64_t changes) {
          work_.milestone.ply = pass;
          pace.report(0, 1, pass / (pass + 30.0), changes);
          pace.pause_point();
        });
    const unsigned highest = std::max(std::ranges::max(all.score), std::ranges::max(all.second));
    work_.milestone.deepest = highest > code::illegal ? code::to_score(highest).plies() : 0;
    pace.next_phase();
    return all;
  }

  void write(const Workshop& workshop, Pace& pace, ChunkGroups::Source source) {
    info_.score_bytes = work_.milestone.deepest > code::max_plies_in_a_byte ? 2 : 1;
    const ChunkGroups groups(layout_, chunk_shape(info_, layout_), std::move(source),
                             [this](Index number, const Chunk& chunk) {
                               return TableOutput::encode(info_, layout_, number, chunk, options_.dense_compression());
                             });
    const auto file = FileFiller(path(), info_, options_, workshop, work_, pace).fill(groups);
    pace.next_phase();
    if (!file) return;
    pace.report(0, 1, 0);
    info_.statistics = file->commit(work_.census.finish(layout_, options_.variant.rules), *smaller_);
    // A packed file here is one that this table replaces.
    if (options_.replace_bad && options_.metric != Metric::wdl) std::filesystem::remove(path(TableKind::packed));
  }

  const BuildOptions& options_;
  Team& team_;
  TableInfo info_;
  Layout layout_;
  Tiling tiling_;
  MemoryPlan memory_;
  std::optional<SmallerTables> smaller_;
  Tasks tasks_;
  SavedWork work_;
};

}  // namespace

BuildResult build_table(const Material& material, const BuildOptions& options, std::uint64_t memory) {
  for (bool first_try = true;; first_try = false) {
    TableBuild build(material, options, memory);
    try {
      return build.run();
    } catch (const DamagedJournal& error) {
      // Saved bytes are checked when they are read, which may be long after resuming.
      build.discard_work();
      if (!first_try || options.team->size() > 1)
        throw Error(
            fmt::format("{}; the saved work of {} is dropped: run the command again", error.what(), material.name()));
      options.observer->on_note(fmt::format("{}; {} starts afresh", error.what(), material.name()));
    }
  }
}

}  // namespace ducktb
