#include "web/build_queue.h"

#include <fmt/format.h>

#include "builder/builder.h"
#include "platform/own_command.h"

namespace ducktb::web {

void BuildQueue::request(const Material& material, const BuildOptions& options) {
  if (material.men() > most_men)
    throw InputError(
        fmt::format("{} has more than {} men: build it with `{} build`", material.name(), most_men, own_command()));
  const std::lock_guard lock(mutex_);
  BuildStatus& status = statuses_[key_of(material, options)];
  if (status.state == BuildStatus::State::waiting || status.state == BuildStatus::State::building) return;
  if (waiting_.size() >= most_waiting) throw Busy("too many tables are waiting to be built: try again in a minute");
  status = {};
  status.state = BuildStatus::State::waiting;
  waiting_.push_back({material.canonical(), options});
  wake_.notify_all();
}

BuildStatus BuildQueue::status(const Material& material, const BuildOptions& options) const {
  const std::lock_guard lock(mutex_);
  const auto found = statuses_.find(key_of(material, options));
  return found == statuses_.end() ? BuildStatus{} : found->second;
}

void BuildQueue::work(const std::stop_token& ending) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, ending, [this] { return !waiting_.empty(); }) && !stop_) {
    const Job job = std::move(waiting_.front());
    waiting_.pop_front();
    current_ = &statuses_[key_of(job.material, job.options)];
    current_->state = BuildStatus::State::building;
    lock.unlock();
    const std::string error = build(job);
    lock.lock();
    current_->state = error.empty() ? BuildStatus::State::done : BuildStatus::State::failed;
    current_->error = error;
  }
}

// Returns what went wrong, if anything.
std::string BuildQueue::build(const Job& job) {
  BuildOptions options = job.options;
  options.stop = &stop_;
  options.observer = this;
  try {
    build_tables({&job.material, 1}, options);
    return "";
  } catch (const std::exception& error) {
    return error.what();
  }
}

void BuildQueue::on_start(const Material& material, std::size_t tables_left) {
  const std::lock_guard lock(mutex_);
  current_->table = material.name();
  current_->progress = {};
  current_->tables_left = tables_left;
}

void BuildQueue::on_progress(const Material& material, const Progress& progress) {
  const std::lock_guard lock(mutex_);
  current_->table = material.name();
  current_->progress = progress;
}

void BuildQueue::on_finish(const BuildResult& result) {
  const std::lock_guard lock(mutex_);
  if (result.built) ++current_->tables_done;
}

}  // namespace ducktb::web
