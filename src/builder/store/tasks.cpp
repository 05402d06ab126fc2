#include "builder/store/tasks.h"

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

// A line has each node's neighbours, or each step's node and times: its own, then its parts' and their joining's.
void Tasks::run_waves(Waves& waves, std::span<const std::uint32_t> first_side, int count, const Waves::Work& work) {
  if (!trace_.is_open()) return waves.run(first_side, count, work);
  note_serial_time();
  std::vector times(count, std::vector<std::vector<std::int64_t>>(waves.neighbours().size()));
  const auto begin = [&](const Waves::Step& step) {
    int parts = 0;
    times[step.wave][step.node] = {time_of([&] { parts = work.begin(step); })};
    if (parts != 0) times[step.wave][step.node].resize(parts + 2);
    return parts;
  };
  const auto run_part = [&](const Waves::Step& step) {
    times[step.wave][step.node][1 + step.part] = time_of([&] { work.run_part(step); });
  };
  const auto join = [&](const Waves::Step& step) {
    times[step.wave][step.node].back() = time_of([&] { work.join(step); });
  };
  waves.run(first_side, count, {begin, run_part, join});
  trace_ << "neighbours";
  for (const auto& neighbours : waves.neighbours()) trace_ << fmt::format(" {}", fmt::join(neighbours, ","));
  for (const auto& by_node : times) {
    trace_ << "\nwave";
    for (std::size_t node = 0; node < by_node.size(); ++node)
      if (!by_node[node].empty()) trace_ << fmt::format(" {},{}", node, fmt::join(by_node[node], ","));
  }
  trace_ << "\nwaves-end\n";
  times.clear();  // before the clock starts again
  serial_since_ = trace_clock();
}

}  // namespace ducktb
