#include "builder/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <iterator>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "base/error.h"
#include "platform/parallel.h"

namespace ducktb {
namespace {

constexpr std::int64_t short_task_ns = 20'000;
constexpr std::size_t most_tasks_listed_singly = 64;
constexpr std::size_t trace_block_bytes = 256 << 10;

std::int64_t nanoseconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return std::int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

// Other work on the machine must not show as long tasks, but the thread's own clock takes a system call to read.
// So laps go by the wall clock, and the thread's clock caps them once in a millisecond.
class Stopwatch {
 public:
  std::int64_t last_reading() const { return wall_; }

  std::int64_t lap() {
    const std::int64_t before = std::exchange(wall_, nanoseconds_on(CLOCK_MONOTONIC));
    if (wall_ - compared_at_ < 1'000'000) return wall_ - before;
    const std::int64_t earlier_laps = before - std::exchange(compared_at_, wall_);
    const std::int64_t own_before = std::exchange(own_, nanoseconds_on(CLOCK_THREAD_CPUTIME_ID));
    return std::clamp<std::int64_t>(own_ - own_before - earlier_laps, 0, wall_ - before);
  }

  // For a thread that may have slept, which must not count against its next laps.
  void restart() {
    own_ = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
    compared_at_ = wall_ = nanoseconds_on(CLOCK_MONOTONIC);
  }

 private:
  std::int64_t wall_ = 0;
  std::int64_t compared_at_ = 0;
  std::int64_t own_ = 0;
};

Stopwatch& thread_stopwatch() {
  thread_local Stopwatch stopwatch;
  return stopwatch;
}

// Text in one piece is added by one system call, so that of tables side by side does not mix.
void write_trace(const std::filesystem::path& trace, std::ios::openmode mode, std::string_view text) {
  if (!(std::ofstream(trace, mode) << text << std::flush))
    throw Error(fmt::format("cannot write the trace {}: give --trace a writable path", trace.string()));
}

void list_tasks(std::span<const std::int64_t> times, std::string& line) {
  const std::int64_t pooled_below = times.size() > most_tasks_listed_singly ? short_task_ns : 0;
  for (std::size_t first = 0, end = 0; first < times.size(); first = end) {
    std::int64_t time = times[end++];
    while (times[first] < pooled_below && end < times.size() && times[end] < pooled_below) time += times[end++];
    line += ' ';
    line += fmt::format_int(time).c_str();
    if (end - first == 1) continue;
    line += '/';
    line += fmt::format_int(end - first).c_str();
  }
}

}  // namespace

void begin_trace(const std::filesystem::path& trace, std::string_view heading) {
  write_trace(trace, std::ios::trunc, heading);
}

std::int64_t take_thread_time() {
  const std::int64_t time = thread_stopwatch().lap();
  thread_stopwatch().restart();
  return time;
}

TableTrace::TableTrace(std::filesystem::path trace, std::string_view table) : path_(std::move(trace)), table_(table) {}

void TableTrace::note_serial_time() {
  if (lines_.empty()) lines_ = "table " + table_ + '\n';
  fmt::format_to(std::back_inserter(lines_), "serial {}\n", take_thread_time());
}

void TableTrace::begin_phase(std::string_view name) {
  note_serial_time();
  fmt::format_to(std::back_inserter(lines_), "phase {}\n", name);
  flush();
}

void TableTrace::run(Loop loop, std::size_t count, const std::function<void(std::size_t)>& task) {
  note_serial_time();
  const std::int64_t began = thread_stopwatch().last_reading();
  std::vector<std::int64_t> times(count);
  parallel_for(count, [&](std::size_t index) {
    // A thread stays until the loop has no task left, so one reading ends a task and begins the next.
    Stopwatch& stopwatch = thread_stopwatch();
    if (stopwatch.last_reading() < began) stopwatch.restart();
    task(index);
    times[index] = stopwatch.lap();
  });
  if (loop == Loop::even) {
    fmt::format_to(std::back_inserter(lines_), "even {}", std::reduce(times.begin(), times.end()));
  } else {
    lines_ += loop == Loop::groups ? "groups" : "parallel";
    list_tasks(times, lines_);
  }
  lines_ += '\n';
  if (lines_.size() >= trace_block_bytes) write_trace(path_, std::ios::app, std::exchange(lines_, {}));
  take_thread_time();
}

void TableTrace::flush() {
  note_serial_time();
  write_trace(path_, std::ios::app, std::exchange(lines_, {}));
  take_thread_time();
}

}  // namespace ducktb
