#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace ducktb {

// The threads of the caller's arena.
std::size_t worker_count();

// Runs task(0) to task(count - 1) in the caller's arena, beginning them in that order, and passes on an exception.
// While it waits, the calling thread takes no task from elsewhere.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

// Tasks that run beside the caller, and may add more. While it waits, the caller helps with their loops.
class TaskGroup {
 public:
  TaskGroup();
  ~TaskGroup();
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;

  void run(const std::function<void()>& task);
  void wait();

 private:
  class Running;
  std::unique_ptr<Running> running_;
};

}  // namespace ducktb
