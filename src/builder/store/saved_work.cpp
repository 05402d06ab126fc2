#include "builder/store/saved_work.h"

#include <fmt/format.h>

#include <algorithm>

namespace ducktb {
namespace {

constexpr std::array<std::string_view, 4> milestone_phases{"set-up", "solving", "compressing", "writing"};

std::string_view title_of(Phase phase) { return milestone_phases[static_cast<int>(phase)]; }

}  // namespace

SavedWork::SavedWork(const BuildOptions& options, Team& team, const Material& material,
                     const std::filesystem::path& folder, const std::string& identity, std::size_t buffer_bytes)
    : options_(options),
      team_(team),
      material_(material),
      folder_(folder),
      tasks_(team.leads() ? options.trace : std::filesystem::path(), material.name()) {
  resume(identity, buffer_bytes);
  tasks_.begin_phase(title_of(milestone_.phase));
}

void SavedWork::resume(const std::string& identity, std::size_t buffer_bytes) {
  journal_ = std::make_unique<Journal>(folder_, identity, team_.rank(), buffer_bytes);
  std::optional<Bytes> progress;
  bool damaged = false;
  try {
    progress = journal_->resume();
  } catch (const DamagedJournal& error) {
    damaged = true;
    note(fmt::format("{}; {} starts afresh", error.what(), material_.name()));
  }
  if (team_.any(damaged)) {
    if (team_.leads()) journal_->discard();
    team_.wait_for_all();
    journal_ = std::make_unique<Journal>(folder_, identity, team_.rank(), buffer_bytes);
    return;
  }
  if (team_.any(progress.has_value()) && team_.any(!progress))
    throw Error(
        fmt::format("the ranks see different checkpoints in {}: use a folder that they share", folder_.string()));
  if (team_.leads()) journal_->trim();
  team_.wait_for_all();
  if (!progress) return;
  ByteReader reader(*progress);
  milestone_ = reader.get<Milestone>();
  census_ = Census::deserialize(reader.get_bytes());
  note(fmt::format("{} resumes from its checkpoint, in {}", material_.name(), title_of(milestone_.phase)));
}

void SavedWork::note(const std::string& text) const {
  if (options_.observer != nullptr && team_.leads()) options_.observer->on_note(text);
}

void SavedWork::count(const Census& part) {
  const std::lock_guard lock(census_mutex_);
  unshared_census_.join(part);
}

void SavedWork::share() {
  for (const Bytes& part : team_.gather_all(unshared_census_.serialize())) census_.join(Census::deserialize(part));
  unshared_census_ = {};
  if (team_.size() == 1) return;
  journal_->sync();
  const std::vector<Bytes> news = team_.gather_all(journal_->take_news());
  for (int rank = 0; rank < team_.size(); ++rank)
    if (rank != team_.rank()) journal_->learn(news[rank]);
}

void SavedWork::save() {
  share();
  journal_->sync();
  if (team_.leads()) {
    Bytes progress;
    put(progress, milestone_);
    put_array(progress, census_.serialize());
    journal_->checkpoint(progress);
  }
  team_.wait_for_all();
  saved_at_ = BuildOptions::Clock::now();
}

void SavedWork::save_and_stop() {
  save();
  throw Stopped(
      fmt::format("stopped while building {}; the work is saved, and the same command resumes it", material_.name()));
}

// Freeing the cached pages of large files takes seconds, so threads share it.
void SavedWork::discard() {
  const std::vector<std::filesystem::path> files = journal_->abandon();
  tasks_.run(files.size(), [&](std::size_t file) {
    std::error_code ignored;
    std::filesystem::remove(files[file], ignored);
  });
  journal_->discard();
}

void SavedWork::pause_point(const std::function<void()>& flush) {
  const bool due = BuildOptions::Clock::now() - saved_at_ >= options_.checkpoint_every;
  const std::int64_t urgency = team_.maxima({signalled() || past_deadline() ? 2 : due ? 1 : 0})[0];
  if (urgency == 0) return;
  if (flush) flush();
  if (urgency == 2) save_and_stop();
  save();
}

void SavedWork::run_jobs(std::uint64_t jobs, std::uint64_t jobs_per_thread,
                         const std::function<void(std::uint64_t)>& job) {
  const std::uint64_t per_round = jobs_per_thread * team_.maxima({options_.threads})[0] * team_.size();
  while (milestone_.done < jobs) {
    const std::uint64_t round = std::min(per_round, jobs - milestone_.done);
    const std::uint64_t first = milestone_.done + round * team_.rank() / team_.size();
    const std::uint64_t end = milestone_.done + round * (team_.rank() + 1) / team_.size();
    tasks_.run(end - first, [&](std::size_t index) { job(first + index); });
    milestone_.done += round;
    report(milestone_.done, jobs);
    pause_point();
  }
}

void SavedWork::end_timing() {
  const auto now = BuildOptions::Clock::now();
  phase_seconds_[static_cast<int>(milestone_.phase)] += std::chrono::duration<double>(now - phase_began_).count();
  phase_began_ = now;
  tasks_.begin_phase("end");
}

void SavedWork::next_phase() {
  share();
  end_timing();
  milestone_ = {0, initial_ply, milestone_.deepest, static_cast<Phase>(static_cast<int>(milestone_.phase) + 1)};
  tasks_.begin_phase(title_of(milestone_.phase));
}

void SavedWork::report(std::uint64_t done, std::uint64_t total, std::uint64_t changes) const {
  if (options_.observer != nullptr)
    options_.observer->on_progress(material_, {milestone_.phase, std::max(milestone_.ply, 0), done, total, changes});
}

}  // namespace ducktb
