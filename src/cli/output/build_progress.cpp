#include "cli/output/build_progress.h"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <numeric>
#include <optional>
#include <utility>

#include "base/units.h"
#include "builder/builder.h"
#include "builder/store/saved_work.h"
#include "builder/watch/progress_file.h"
#include "cli/output/progress_view.h"

namespace ducktb {
namespace {

constexpr double seconds_between_notes = 0.25;

// Keeps a forecast, and passes it on to a view and to the tables' progress files.
class BuildWatcher final : public BuildObserver {
 public:
  BuildWatcher(const BuildOptions& options, std::unique_ptr<ProgressView> view)
      : options_(options), view_(std::move(view)) {}

  ~BuildWatcher() override {
    for (const auto& [material, progress] : running_) leave(material);
  }

  void on_plan(const Plan& plan) override {
    const std::scoped_lock lock(mutex_);
    forecast_ = Forecast(plan, options_);
    // A build that was killed just after it named its table has left its note.
    for (const PlannedTable& table : plan)
      if (table.finished()) remove_progress_note(table.material, options_);
  }

  void on_start(const Material& material, std::size_t tables_left) override {
    const double saved = saved_fraction(work_folder(material, options_)).value_or(0);
    write_progress_note(material, options_, saved, std::nullopt);
    const std::scoped_lock lock(mutex_);
    running_[material] = {};
    forecast_.start(material, saved, now());
    const std::string more = fmt::format(" ({} more table{} to go)", tables_left, tables_left == 1 ? "" : "s");
    view_->tell({BuildEvent::Kind::start, material.name(), "started" + (tables_left == 0 ? "" : more)}, moment());
  }

  void on_progress(const Material& material, const Progress& progress) override {
    const std::scoped_lock lock(mutex_);
    Watched& table = running_[material];
    table.progress = progress;
    forecast_.advance(material, progress.fraction);
    if (is_due(table.noted_at, seconds_between_notes))
      write_progress_note(material, options_, progress.fraction, forecast_.of_table(material, now()).seconds_left);
    if (is_due(shown_at_, view_->seconds_between_updates())) view_->update(moment());
  }

  void on_finish(const BuildResult& result) override {
    remove_progress_note(result.material, options_);
    const std::scoped_lock lock(mutex_);
    running_.erase(result.material);
    forecast_.finish(result.material);
    if (result.built)
      view_->tell(
          {BuildEvent::Kind::finish, result.material.name(), "finished in " + format_seconds(total_seconds(result))},
          moment());
  }

  void on_failure(const Material& material, std::string_view what) override {
    const std::scoped_lock lock(mutex_);
    if (running_.erase(material) != 0) leave(material);
    forecast_.fail(material);
    view_->tell(
        {BuildEvent::Kind::failure, material.name(), fmt::format("failed, and what needs it is left out: {}", what)},
        moment());
  }

  void on_note(std::string_view text) override {
    const std::scoped_lock lock(mutex_);
    view_->tell({BuildEvent::Kind::note, "", std::string(text)}, moment());
  }

 private:
  struct Watched {
    Progress progress;
    double noted_at = 0;
  };

  double now() const { return std::chrono::duration<double>(BuildOptions::Clock::now() - began_).count(); }

  bool is_due(double& last, double interval) const {
    if (now() - last < interval) return false;
    last = now();
    return true;
  }

  BuildMoment moment() const {
    BuildMoment moment{now(), {}, forecast_.of_set(now()), forecast_.tables_left()};
    for (const auto& [material, table] : running_)
      moment.running.push_back({material, table.progress, forecast_.of_table(material, moment.seconds)});
    return moment;
  }

  // The note of an unfinished table stays only to show the way to saved work in another folder.
  void leave(const Material& material) const {
    std::error_code unknown;
    if (options_.scratch.empty() || !std::filesystem::exists(work_folder(material, options_), unknown))
      remove_progress_note(material, options_);
  }

  const BuildOptions& options_;
  const BuildOptions::Clock::time_point began_ = BuildOptions::Clock::now();
  std::mutex mutex_;  // guards the rest
  std::unique_ptr<ProgressView> view_;
  Forecast forecast_{{}, options_};
  std::map<Material, Watched> running_;
  double shown_at_ = 0;
};

}  // namespace

std::vector<BuildResult> build_with_progress(std::span<const Material> materials, BuildOptions options,
                                             ProgressForm form) {
  options = settled(options);
  BuildWatcher watcher(options, form == ProgressForm::json ? make_json_view() : make_text_view());
  options.observer = &watcher;
  return build_tables(materials, options);
}

double total_seconds(const BuildResult& result) {
  return std::accumulate(result.phase_seconds.begin(), result.phase_seconds.end(), 0.0);
}

}  // namespace ducktb
