#include "platform/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <vector>

#if defined(__SANITIZE_THREAD__)
#define DUCKTB_PLAIN_THREADS
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define DUCKTB_PLAIN_THREADS
#endif
#endif

namespace ducktb {

#ifdef DUCKTB_PLAIN_THREADS
// ThreadSanitizer cannot see the synchronisation inside a TBB that was built without it.
std::size_t worker_count() { return std::max(3, tbb::this_task_arena::max_concurrency()); }

static void run_workers(int workers, const std::function<void()>& work) {
  std::vector<std::future<void>> running;
  for (int worker = 0; worker < workers; ++worker) running.push_back(std::async(std::launch::async, work));
  for (auto& worker : running) worker.get();
}

class TaskGroup::Running {
 public:
  void run(const std::function<void()>& task) {
    const std::scoped_lock lock(mutex_);
    threads_.push_back(std::async(std::launch::async, task));
  }

  void wait() {
    for (std::unique_lock lock(mutex_); !threads_.empty(); lock.lock()) {
      std::future<void> thread = std::move(threads_.back());
      threads_.pop_back();
      lock.unlock();
      thread.get();
    }
  }

 private:
  std::mutex mutex_;
  std::vector<std::future<void>> threads_;
};
#else
std::size_t worker_count() { return tbb::this_task_arena::max_concurrency(); }

static void run_workers(int workers, const std::function<void()>& work) {
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, workers, [&](int) { work(); }); });
}

class TaskGroup::Running : public tbb::task_group {};
#endif

TaskGroup::TaskGroup() : running_(std::make_unique<Running>()) {}
TaskGroup::~TaskGroup() = default;
void TaskGroup::run(const std::function<void()>& task) { running_->run(task); }
void TaskGroup::wait() { running_->wait(); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
  const std::size_t workers = std::min(count, worker_count());
  if (workers <= 1) {
    for (std::size_t index = 0; index < count; ++index) task(index);
    return;
  }
  // Neighbouring tasks share data, and a thread that takes several at once touches the counter less.
  const std::size_t stride = std::clamp<std::size_t>(count / (workers * 32), 1, 16);
  std::atomic<std::size_t> next = 0;
  run_workers(static_cast<int>(workers), [&] {
    try {
      for (std::size_t first = next.fetch_add(stride); first < count; first = next.fetch_add(stride))
        for (std::size_t index = first; index < std::min(count, first + stride); ++index) task(index);
    } catch (...) {
      next = count;
      throw;
    }
  });
}

}  // namespace ducktb
