#include "builder/tasks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ctime>
#include <vector>

#include "base/error.h"
#include "platform/parallel.h"

namespace ducktb {
namespace {

// The thread's own time, so that other work on the machine does not show as long tasks.
std::chrono::nanoseconds trace_clock() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

template <class Action>
std::int64_t time_of(Action action) {
  const auto start = trace_clock();
  action();
  return (trace_clock() - start).count();
}

}  // namespace

Tasks::Tasks(const std::filesystem::path& trace, std::string_view table) {
  if (trace.empty()) return;
  trace_.open(trace);
  if (!trace_) throw Error(fmt::format("cannot write the trace {}: give --trace a writable path", trace.string()));
  trace_ << "table " << table << '\n';
  serial_since_ = trace_clock();
}

void Tasks::note_serial_time() { trace_ << "serial " << (trace_clock() - serial_since_).count() << '\n'; }

void Tasks::begin_phase(std::string_view name) {
  if (!trace_.is_open()) return;
  note_serial_time();
  trace_ << "phase " << name << '\n';
  serial_since_ = trace_clock();
}

void Tasks::run(std::size_t count, const std::function<void(std::size_t)>& task) {
  if (count == 0) return;
  if (!trace_.is_open()) return parallel_for(count, task);
  note_serial_time();
  std::vector<std::int64_t> times(count);
  parallel_for(count, [&](std::size_t index) { times[index] = time_of([&] { task(index); }); });
  trace_ << fmt::format("parallel {}\n", fmt::join(times, " "));
  serial_since_ = trace_clock();
}

}  // namespace ducktb
