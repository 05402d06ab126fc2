#include "builder/tasks.h"

#include "platform/parallel.h"

namespace ducktb {

Tasks::Tasks(const std::filesystem::path& trace, std::string_view table) {
  if (!trace.empty()) trace_.emplace(trace, table);
}

void Tasks::begin_phase(std::string_view name) {
  if (trace_) trace_->begin_phase(name);
}

void Tasks::run_loop(TableTrace::Loop loop, std::size_t count, const std::function<void(std::size_t)>& task) {
  if (trace_ && count != 0)
    trace_->run(loop, count, task);
  else
    parallel_for(count, task);
}

}  // namespace ducktb
