#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <tuple>

#include "base/error.h"
#include "builder/options.h"

namespace ducktb::web {

// The server has too much to do just now.
struct Busy : Error {
  using Error::Error;
};

struct BuildStatus {
  enum class State : std::uint8_t { none, waiting, building, done, failed };

  State state = State::none;
  std::string table;  // the one being built, which may be a smaller one that the wanted table needs
  Progress progress;
  std::size_t tables_done = 0;
  std::size_t tables_left = 0;
  std::string error;
};

// Builds the small tables that visitors ask for, one request at a time, on a thread of its own.
class BuildQueue final : private BuildObserver {
 public:
  static constexpr int most_men = 4;
  static constexpr std::size_t most_waiting = 8;

  ~BuildQueue() override { stop_ = true; }

  // Asking again while it waits or builds changes nothing. Throws InputError for a larger table, or Busy.
  void request(const Material& material, const BuildOptions& options);
  BuildStatus status(const Material& material, const BuildOptions& options) const;

 private:
  using Key = std::tuple<Rules, Metric, Material>;
  struct Job {
    Material material;
    BuildOptions options;
  };

  static Key key_of(const Material& material, const BuildOptions& options) {
    return {options.variant.rules, options.metric, material.canonical()};
  }
  void work(const std::stop_token& ending);
  std::string build(const Job& job);
  void on_start(const Material& material, std::size_t tables_left) override;
  void on_progress(const Material& material, const Progress& progress) override;
  void on_finish(const BuildResult& result) override;

  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<Job> waiting_;
  std::map<Key, BuildStatus> statuses_;  // bounded, since there are only so many materials of four men
  BuildStatus* current_ = nullptr;
  std::atomic<bool> stop_ = false;
  std::jthread worker_{[this](const std::stop_token& ending) { work(ending); }};
};

}  // namespace ducktb::web
