#include "builder/table_builder.h"

#include <fmt/format.h>

#include <algorithm>

#include "builder/output/assembly.h"
#include "builder/output/file_filler.h"
#include "builder/output/packing.h"
#include "builder/output/spool.h"
#include "builder/output/straight_packing.h"
#include "builder/plan/memory_plan.h"
#include "builder/set_up/set_up.h"
#include "builder/set_up/smaller_tables.h"
#include "builder/solve/reference_solver.h"
#include "builder/solve/row_solver.h"
#include "io/posix/shared_folder.h"

namespace ducktb {
namespace {

class ReferenceFeed final : public GroupFeed {
 public:
  ReferenceFeed(const ChunkGroups& groups, Values all) : groups_(groups), all_(std::move(all)) {}

  EncodedGroup encode(std::uint64_t group) const override {
    const Index first = groups_.first_entry(group);
    Values values;
    values.reset(groups_.first_entry(group + 1) - first);
    for (Index at = 0; at < values.score.size(); ++at) values.set(at, all_.get(first + at));
    return groups_.encode(group, values);
  }

 private:
  const ChunkGroups& groups_;
  Values all_;
};

// Takes one table through its stages and phases, from wherever the saved work stands.
class TableBuild {
 public:
  TableBuild(const Material& material, const BuildOptions& options, std::uint64_t memory)
      : options_(options),
        team_(*options.team),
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
    const Workshop workshop{team_, tasks_, work_.journal(), stages_, [&pace] { return pace.must_stop(); }};
    BuildResult result{info_.material, true, {}, tiling_.layout().entries()};
    if (options_.kernel == Kernel::rows)
      result.paged_bytes = build_by_rows(workshop, pace);
    else
      build_by_reference(workshop, pace);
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
  bool is_packed() const { return groups_.compression() == Compression::packed; }
  std::filesystem::path path() const { return path(is_packed() ? TableKind::packed : TableKind::dense); }
  std::filesystem::path path(TableKind kind) const {
    return table_path(options_.dir, options_.variant.rules, options_.metric, info_.material, kind);
  }

  // Returns the bytes that it paged out.
  std::uint64_t build_by_rows(const Workshop& workshop, Pace& pace) {
    Milestone& milestone = work_.milestone;
    Spool spool(groups_, workshop);
    std::uint64_t paged = 0;
    while (milestone.phase != Phase::writing) {
      pace.cover(stages_, milestone.stage);
      if (milestone.phase == Phase::set_up) set_up(pace);
      if (milestone.phase == Phase::solving) paged += solve(workshop, pace);
      widen_scores();
      Assembly assembly(tiling_, groups_, workshop, memory_.slab_bytes());
      if (stages_.size() == 1) {
        if (is_packed())
          write_packed(workshop, pace, assembly);
        else
          write(workshop, pace, assembly);
        return paged;
      }
      spool.add(stages_.placements(milestone.stage), assembly, pace);
      pace.begin(milestone.stage + 1 < stages_.size() ? Phase::set_up : Phase::writing);
      work_.retire(stages_.volumes_ending_with(milestone.stage++), tasks_);
    }
    widen_scores();
    write(workshop, pace, spool);
    return paged;
  }

  void set_up(Pace& pace) {
    if (!successors_)
      successors_.emplace(*smaller_, tiling_.order().has_common_cells() ? common_cells_ : smaller_->cache(), tiling_);
    const SetUp set_up(tiling_, stages_, work_.milestone.stage, *successors_, work_.journal());
    load_ahead(set_up.common_cells(), pace);
    pace.run_jobs(pace.deal(set_up.jobs(), 32 * most_tile_rows / tiling_.rows()),
                  [&](std::uint64_t job) { set_up.run(job); });
    // The cache makes way for the tiles. What is left of it in the end serves the longest win.
    if (work_.milestone.stage + 1 < stages_.size()) {
      successors_->keep_only_pawnless(info_.material.men() - 1);
      smaller_->cache().shrink_to(memory_.kept_cache_bytes());
    } else {
      successors_.reset();
      smaller_.emplace(options_, 4 << 20);
    }
    release_free_memory_unless_small(options_.memory);
    pace.begin(Phase::solving);
  }

  // It takes about half of the set-up, and leaves nothing to save.
  void load_ahead(std::span<const SetUp::CommonCell> cells, Pace& pace) {
    if (cells.empty()) return;
    const std::size_t round = std::size_t{4} * options_.threads;
    for (std::size_t done = 0; done < cells.size() && !pace.must_stop(); done += round) {
      pace.report(done, cells.size(), 0.5 * static_cast<double>(done) / static_cast<double>(cells.size()));
      tasks_.run(std::min(round, cells.size() - done), [&](std::size_t task) {
        if (!pace.must_stop()) cells[done + task].view->chunk(cells[done + task].number);
      });
    }
    if (team_.any(pace.must_stop())) pace.save_and_stop();
  }

  std::uint64_t solve(const Workshop& workshop, Pace& pace) {
    const std::uint64_t paged = solve_by_rows(tiling_, memory_.tile_budget(), workshop, work_, pace);
    if (resident_bytes() > options_.memory / 2 || Assembly::shares_slab(tiling_))
      release_free_memory();  // it is serial
    pace.begin(Phase::compressing);
    return paged;
  }

  void build_by_reference(const Workshop& workshop, Pace& pace) {
    pace.begin(Phase::solving);
    Values all = solve_by_reference(options_.variant, options_.metric, tiling_.layout(), *smaller_,
                                    [&](int pass, std::uint64_t changes) {
                                      work_.milestone.ply = pass;
                                      pace.report(0, 1, pass / (pass + 30.0), changes);
                                      pace.pause_point();
                                    });
    const unsigned highest = std::max(std::ranges::max(all.score), std::ranges::max(all.second));
    work_.milestone.deepest = highest > code::illegal ? code::to_score(highest).plies() : 0;
    widen_scores();
    pace.begin(Phase::compressing);
    ReferenceFeed feed(groups_, std::move(all));
    write(workshop, pace, feed);
  }

  void widen_scores() { info_.score_bytes = work_.milestone.deepest > code::max_plies_in_a_byte ? 2 : 1; }

  void write_packed(const Workshop& workshop, Pace& pace, Assembly& assembly) {
    StraightPacking packing(groups_, assembly, workshop, pace);
    write(workshop, pace, packing, [&](Remains remains) { return packing.open(path(), remains); });
  }

  void write(const Workshop& workshop, Pace& pace, GroupFeed& feed) {
    write(workshop, pace, feed, [this](Remains remains) { return TableOutput::open(path(), info_, remains); });
  }

  void write(const Workshop& workshop, Pace& pace, GroupFeed& feed, const FileFiller::Opener& open) {
    const auto file = FileFiller(path(), groups_, options_, workshop, work_, pace).fill(feed, open);
    pace.begin(Phase::writing);
    if (!file) return;
    pace.report(0, 1, 0);
    info_.statistics = file->commit(work_.census.finish(tiling_.layout(), options_.variant.rules), *smaller_);
    if (options_.metric == Metric::wdl) return;
    // A file of the other kind is one that this table replaces, or that an earlier run began.
    const std::filesystem::path other = path(is_packed() ? TableKind::dense : TableKind::packed);
    if (options_.replace_bad) remove_file(other);
    remove_file(AtomicFile::temporary_path(other));
  }

  const BuildOptions& options_;
  Team& team_;
  TableInfo info_;
  Tiling tiling_;
  Stages stages_{tiling_};
  MemoryPlan memory_;
  std::optional<SmallerTables> smaller_;
  ChunkCache common_cells_{memory_.common_cell_bytes()};
  std::optional<SuccessorChunks> successors_;
  ChunkGroups groups_{
      info_, tiling_.layout(),
      packs_straight(tiling_.layout().material(), options_) ? Compression::packed : options_.dense_compression()};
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
