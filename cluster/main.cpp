#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/units.h"
#include "cli/output/streams.h"
#include "cli/program.h"
#include "cluster/mpi_team.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

// Sends standard output and standard error nowhere while it lives.
class Silence {
 public:
  Silence() {
    const int nowhere = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
    ::dup2(nowhere, STDOUT_FILENO);
    ::dup2(nowhere, STDERR_FILENO);
    ::close(nowhere);
  }
  ~Silence() {
    std::fflush(stdout);
    ::dup2(output_, STDOUT_FILENO);
    ::dup2(errors_, STDERR_FILENO);
    ::close(output_);
    ::close(errors_);
  }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;

 private:
  int output_ = ::dup(STDOUT_FILENO);
  int errors_ = ::dup(STDERR_FILENO);
};

// `ducktb build` on one rank. Help, wrong use and stops are the same on all ranks, so only the leader tells of them.
class RankCommand final : public Command {
 public:
  explicit RankCommand(MpiTeam& team)
      : Command("build", "Build tables with all ranks of an MPI job; --threads and --memory are for each rank"),
        team_(team),
        build_(make_build_command(&team)) {
    if (!team.leads()) silence_.emplace();
  }

  void declare(CLI::App& app) override { build_->declare(app); }

  int run(const Options& options) override {
    silence_.reset();
    try {
      const int exit_code = build_->run(with_part_of_node(options));
      report_ranks();
      return exit_code;
    } catch (const InputError&) {
      if (team_.leads()) throw;
      return exit_wrong_use;
    } catch (const Stopped&) {
      if (team_.leads()) throw;
      return exit_stopped;
    }
  }

 private:
  Options with_part_of_node(Options options) {
    const Resources resources = find_resources();
    if (team_.any(options.threads != 1 && bound_to_one_core()) && team_.leads())
      print_message(
          "ducktb-mpi: warning: a rank is bound to one core; use `mpirun --bind-to none` or `srun --cpus-per-task N`, "
          "or give --threads 1 if that is meant");
    if (options.threads == 0)
      options.threads = std::clamp(affinity_cores() / team_.ranks_on_cores(), 1, resources.threads);
    if (team_.any(options.threads > 1 && !team_.allows_threads()))
      throw Error(
          "this MPI allows no threads (it lacks MPI_THREAD_FUNNELED); give --threads 1 and run a rank on each core");
    if (options.memory == 0) options.memory = resources.default_budget() / team_.ranks_on_node();
    return options;
  }

  static bool bound_to_one_core() { return affinity_cores() == 1 && ::sysconf(_SC_NPROCESSORS_ONLN) > 1; }

  void report_ranks() {
    const std::string own = fmt::format("rank {}: peak memory {}, sent {}", team_.rank(),
                                        format_bytes(peak_resident_bytes()), format_bytes(team_.bytes_sent()));
    for (const Bytes& line : team_.gather_all(Bytes(own.begin(), own.end())))
      if (team_.leads()) print_message(std::string(line.begin(), line.end()));
  }

  MpiTeam& team_;
  std::unique_ptr<Command> build_;
  std::optional<Silence> silence_;
};

}  // namespace
}  // namespace ducktb

int main(int argc, char** argv) {
  using namespace ducktb;
  MpiTeam team;
  RankCommand command(team);
  const int exit_code = run_program("ducktb-mpi", command, argc, argv);
  // A failure may be this rank's alone, and the others would wait for it for ever.
  if (exit_code == exit_failure && team.size() > 1) MpiTeam::abort(exit_code);
  MpiTeam::finish();
  return exit_code;
}
