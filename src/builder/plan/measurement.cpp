#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <limits>
#include <string>
#include <vector>

#include "base/error.h"
#include "builder/builder.h"
#include "builder/plan/cost.h"
#include "io/table_paths.h"

namespace ducktb {
namespace {

struct SampleTable {
  Material material;
  double standard_seconds;
};

// Times the last table that is built. Its own thread's clock leaves out whatever else the machine is doing.
class SampleTimer final : public BuildObserver {
 public:
  void on_start(const Material& /*material*/, std::size_t /*tables_left*/) override { start_ = thread_seconds(); }
  void on_finish(const BuildResult& /*result*/) override { seconds_ = thread_seconds() - start_; }
  double seconds() const { return seconds_; }

 private:
  static double thread_seconds() {
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
  }

  double start_ = 0;
  double seconds_ = 0;
};

class SampleFolder {
 public:
  SampleFolder() {
    std::error_code none;
    const std::filesystem::path parent = std::filesystem::temp_directory_path(none);
    path_ = parent / "ducktb-plan-XXXXXX";
    if (none || ::mkdtemp(path_.data()) == nullptr) throw Error("no temporary folder can be made; set TMPDIR");
  }
  ~SampleFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  SampleFolder(const SampleFolder&) = delete;
  SampleFolder& operator=(const SampleFolder&) = delete;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace

double measure_machine(const Plan& plan) {
  const bool tiny = std::ranges::all_of(plan, [](const PlannedTable& table) { return table.material.men() <= 3; });
  const SampleTable sample = tiny ? SampleTable{{"KR", "K"}, 0.02} : SampleTable{{"KR", "KB"}, 0.18};
  const SampleFolder folder;
  SampleTimer timer;
  BuildOptions options;
  options.dir = folder.path();
  options.threads = 1;
  options.observer = &timer;
  // The better of two: the first also pays for fresh memory, which a long build does not.
  double least = std::numeric_limits<double>::max();
  for (int run = 0; run < 2; ++run) {
    build_tables(std::vector{sample.material}, options);
    least = std::min(least, timer.seconds());
    std::filesystem::remove(table_path(options.dir, Rules::duck, Metric::dtm, sample.material));
  }
  return least / sample.standard_seconds;
}

}  // namespace ducktb
