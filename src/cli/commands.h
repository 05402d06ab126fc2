#pragma once

#include <memory>
#include <string>

#include "cli/options.h"

namespace ducktb {

constexpr int exit_done = 0;
constexpr int exit_failure = 1;
constexpr int exit_wrong_use = 2;
constexpr int exit_stopped = 75;

// One word of the command line, such as `probe`.
class Command {
 public:
  Command(std::string name, std::string summary) : name_(std::move(name)), summary_(std::move(summary)) {}
  virtual ~Command() = default;

  const std::string& name() const { return name_; }
  const std::string& summary() const { return summary_; }

  // Declares what it takes besides Options.
  virtual void declare(CLI::App& /*app*/) {}
  // Returns the exit code. What it throws is printed as one line: InputError exits 2, Stopped 75, the rest 1.
  // A failed write to stdout or std::cout is noticed when it returns.
  virtual int run(const Options& options) = 0;

 private:
  std::string name_;
  std::string summary_;
};

// With a team, this process is one of its ranks.
std::unique_ptr<Command> make_build_command(Team* team = nullptr);
std::unique_ptr<Command> make_plan_command();
std::unique_ptr<Command> make_status_command();
std::unique_ptr<Command> make_manifest_command();
std::unique_ptr<Command> make_convert_command();
std::unique_ptr<Command> make_probe_command();
std::unique_ptr<Command> make_stats_command();
std::unique_ptr<Command> make_find_command();
std::unique_ptr<Command> make_verify_command();
std::unique_ptr<Command> make_material_command();
std::unique_ptr<Command> make_review_command();
std::unique_ptr<Command> make_perft_command();
std::unique_ptr<Command> make_engine_command();
std::unique_ptr<Command> make_serve_command();

}  // namespace ducktb
