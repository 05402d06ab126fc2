#include "builder/table_builder.h"

#include <fmt/format.h>

#include <algorithm>

#include "builder/output/assembly.h"
#include "builder/output/longest_win.h"
#include "builder/output/sheet_writing.h"
#include "builder/output/sheets.h"
#include "builder/plan/memory_plan.h"
#include "builder/set_up/set_up.h"
#include "builder/solve/reference_solver.h"
#include "builder/solve/row_solver.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

// Raise it when tracks, tiles or batches change, so that older checkpoints count as foreign.
constexpr int work_version = 3;
// Even a slow core compresses more entries in a second.
constexpr double fast_entries_per_second = 10e6;

TableInfo describe(const Material& material, const BuildOptions& options) {
  TableInfo info;
  info.variant = options.variant;
  info.metric = options.metric;
  info.material = material;
  const Tablebase tables({options.dir}, options.variant, options.metric, 0);
  for (const Material& successor : material.successors(options.variant))
    info.sources[successor.name()] = tables.table(successor).info().checksum;
  return info;
}

std::string identity_of(const TableInfo& info, const BuildOptions& options) {
  std::string identity = fmt::format("{} {} {} {} {} {} {}", work_version, format_version, info.material.name(),
                                     name_of(info.variant.rules), name_of(info.metric),
                                     static_cast<int>(options.kernel), static_cast<int>(options.compression));
  for (const Color color : {white, black})
    for (const char kind : info.material.side(color)) identity += ' ' + info.variant.pieces[kind].betza();
  for (const auto& [name, checksum] : info.sources) identity += fmt::format(" {}={:x}", name, checksum);
  return identity;
}

// Takes one table through its phases, from wherever the saved work stands.
class TableBuild {
 public:
  TableBuild(const Material& material, const BuildOptions& options, Team& team)
      : options_(options),
        path_(table_path(options.dir, options.variant.rules, options.metric, material)),
        info_(describe(material, options)),
        layout_(options.variant, material),
        tiling_(options.variant, options.metric, material),
        memory_(tiling_, options),
        work_(options, team, material, work_folder(material, options), identity_of(info_, options),
              memory_.journal_bytes()) {}

  BuildResult run() {
    if (options_.kernel == Kernel::rows)
      solve_with_rows();
    else if (first_phase_ != Phase::writing)
      solve_with_reference();
    if (!written_ && work_.team().any(work_.team().leads() && !write_saved_sheets())) work_.save_and_stop();
    if (work_.team().leads()) discard_work();
    work_.team().wait_for_all();
    work_.end_timing();
    std::error_code not_seen_yet;  // on a rank that does not write
    const std::uint64_t bytes = std::filesystem::file_size(path_, not_seen_yet);
    if (!work_.team().leads()) info_.statistics = work_.census().finish(layout_, options_.variant.rules);
    return {info_.material,           true,   info_.statistics,     layout_.entries(),
            not_seen_yet ? 0 : bytes, paged_, work_.phase_seconds()};
  }

  void discard_work() { work_.discard(); }

 private:
  Phase phase() { return work_.milestone().phase; }
  Tablebase successors(std::size_t cache) const { return {{options_.dir}, options_.variant, options_.metric, cache}; }

  Sheets sheets() {
    info_.score_bytes = work_.milestone().deepest > code::max_plies_in_a_byte ? 2 : 1;
    return {layout_, chunk_shape(info_, layout_), work_};
  }

  void set_up() {
    const Tablebase tables = successors(0);
    SuccessorChunks chunks(tables, memory_.cache_bytes());
    const SetUp set_up(tiling_, chunks, work_.journal());
    work_.run_jobs(set_up.jobs(), 32 * most_tile_rows / tiling_.rows(), [&](std::uint64_t job) { set_up.run(job); });
  }

  void solve_with_rows() {
    if (phase() == Phase::set_up) {
      set_up();
      release_free_memory_unless_small(options_.memory);
      work_.next_phase();
    }
    if (phase() == Phase::solving) {
      paged_ = solve_by_rows(tiling_, memory_.tile_budget(), work_);
      if (resident_bytes() > options_.memory / 2) release_free_memory();  // no sooner, since it is serial
      work_.next_phase();
    }
    if (phase() == Phase::compressing)
      compress([this](Index first, Values& values) { assemble(tiling_, work_.journal(), layout_, first, values); });
  }

  void solve_with_reference() {
    if (phase() == Phase::set_up) work_.next_phase();
    const Values all =
        solve_by_reference(layout_, successors(memory_.cache_bytes()), [&](int pass, std::uint64_t changes) {
          work_.milestone().ply = pass;
          work_.report(0, 1, changes);
          if (work_.team().any(work_.signalled() || work_.past_deadline()))
            throw Stopped(
                fmt::format("stopped while building {}; finished tables are kept, but the reference kernel "
                            "starts this one again",
                            info_.material.name()));
        });
    const unsigned highest = std::max(std::ranges::max(all.score), std::ranges::max(all.second));
    work_.milestone().deepest = highest > code::illegal ? code::to_score(highest).plies() : 0;
    if (phase() == Phase::solving) work_.next_phase();
    compress([&](Index first, Values& values) {
      for (Index at = 0; at < values.score.size(); ++at) values.set(at, all.get(first + at));
    });
  }

  // Sheets that go straight to the file are lost at a stop. So that is only for a step shorter than the time between
  // checkpoints, and a run that resumes here saves them.
  bool writes_directly() {
    const double seconds = static_cast<double>(layout_.entries()) / options_.threads / fast_entries_per_second;
    return work_.team().size() == 1 && options_.compression == Compression::fast && first_phase_ < Phase::compressing &&
           seconds < options_.checkpoint_every.count();
  }

  void compress(const Sheets::Source& source) {
    const Sheets all = sheets();
    const SheetMaker make = [&](std::uint64_t sheet) { return all.compress(sheet, source, options_.compression); };
    if (writes_directly()) {
      if (write(all, make)) return;
      work_.forget_unshared_counts();
      work_.save_and_stop();
    }
    const std::uint64_t per_thread = options_.compression == Compression::fast ? 32 : 4;
    work_.run_jobs(all.size(), per_thread, [&](std::uint64_t sheet) { all.save(sheet, make(sheet)); });
    work_.next_phase();
  }

  bool write_saved_sheets() {
    const Sheets all = sheets();
    return write(all, [&](std::uint64_t sheet) { return all.read(sheet); });
  }

  // False if it was stopped.
  bool write(const Sheets& all, const SheetMaker& make) {
    TableWriter writer(path_, info_);
    // A run that begins here ignores the deadline, or one shorter than the writing would never finish.
    const auto must_stop = [&] {
      return work_.signalled() || (first_phase_ != Phase::writing && work_.past_deadline());
    };
    if (!write_sheets(all.size(), make, writer, work_, options_.threads, must_stop)) return false;
    if (phase() == Phase::compressing) work_.next_phase();
    info_.statistics = work_.census().finish(layout_, options_.variant.rules);
    if (options_.variant.has_duck()) place_ducks(info_.statistics, layout_, writer, successors(4 << 20));
    writer.set_statistics(info_.statistics);
    writer.commit();
    return written_ = true;
  }

  const BuildOptions& options_;
  std::filesystem::path path_;
  TableInfo info_;
  Layout layout_;
  Tiling tiling_;
  MemoryPlan memory_;
  SavedWork work_;
  Phase first_phase_ = phase();  // of this run
  bool written_ = false;
  std::uint64_t paged_ = 0;
};

}  // namespace

BuildResult build_table(const Material& material, const BuildOptions& options) {
  Team alone;
  Team& team = options.team != nullptr ? *options.team : alone;
  for (bool first_try = true;; first_try = false) {
    TableBuild build(material, options, team);
    try {
      return build.run();
    } catch (const DamagedJournal& error) {
      // Saved bytes are checked when they are read, which may be long after resuming.
      build.discard_work();
      if (!first_try || team.size() > 1)
        throw Error(
            fmt::format("{}; the saved work of {} is dropped: run the command again", error.what(), material.name()));
      if (options.observer != nullptr)
        options.observer->on_note(fmt::format("{}; {} starts afresh", error.what(), material.name()));
    }
  }
}

}  // namespace ducktb
