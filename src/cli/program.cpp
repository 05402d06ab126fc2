#include "cli/program.h"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <mutex>

#include "base/error.h"
#include "base/text.h"
#include "builder/plan/cure.h"
#include "cli/output/streams.h"
#include "platform/own_command.h"

namespace ducktb {
namespace {

// The help shows a value by its shape, as in `--threads N`, and not by its C++ type.
class HelpFormatter final : public CLI::Formatter {
 public:
  HelpFormatter() { column_width(32); }

  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string type = option->get_type_name();
    const bool has_shape = type.find_first_of(":=") != std::string::npos;
    return has_shape ? ' ' + type.substr(type.rfind(':') + 1) : "";
  }
};

void declare_command(CLI::App& app, Command& command, Options& options) {
  app.formatter(std::make_shared<HelpFormatter>());
  app.option_defaults()->take_last();
  command.declare(app);
  app.option_defaults()->group("Options of every command");
  options.declare(app);
}

// False if it only had to print the help or the version.
bool parse_command_line(CLI::App& app, int argc, const char* const* argv) {
  app.set_version_flag("--version", app.get_name() + " " DUCKTB_VERSION);
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ValidationError& error) {
    throw InputError(error.what());
  } catch (const CLI::ParseError& error) {
    std::string words = own_command() + (app.get_name().ends_with("-mpi") ? "-mpi" : "");
    for (const CLI::App* command : app.get_subcommands()) words += ' ' + command->get_name();
    std::string_view reason = error.what();
    if (reason.starts_with(app.get_name() + ": ")) reason.remove_prefix(app.get_name().size() + 2);  // in newer CLI11
    throw InputError(fmt::format("{}; see `{} --help`", reason, words));
  }
}

// It allocates nothing, as memory may be what is lacking.
int report_failure(const char* message, int exit_code) {
  std::fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
  return exit_code;
}

// Prints the exception that is being handled, and returns its exit code.
int report_exception() {
  try {
    throw;
  } catch (const InputError& error) {
    return report_failure(with_cure(error).c_str(), exit_wrong_use);
  } catch (const Stopped& error) {
    return report_failure(error.what(), exit_stopped);
  } catch (const std::bad_alloc&) {
    return report_failure("out of memory; finished tables are intact, so run again with a smaller --memory",
                          exit_failure);
  } catch (const std::exception& error) {
    return report_failure(with_cure(error).c_str(), exit_failure);
  } catch (...) {
    return report_failure("a library failed, and gave no reason", exit_failure);
  }
}

// For what no caller can catch, as when one of TBB's threads cannot start another. The first thread here speaks.
[[noreturn]] void end_with_message() {
  static std::mutex first;
  first.lock();
  if (std::current_exception()) report_exception();
  report_failure("cannot go on; if threads or memory are short, give fewer --threads or raise `ulimit`", exit_failure);
  std::_Exit(exit_failure);
}

int guarded(const std::function<int()>& work) {
  // With these ignored, a closed pipe or a file size limit is a failed write, which gets a message.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::set_terminate(end_with_message);
  try {
    const int exit_code = work();
    flush_output();
    return exit_code;
  } catch (...) {
    return report_exception();
  }
}

void require_command_first(std::span<const std::unique_ptr<Command>> commands, std::string_view word) {
  if (word == "-h" || word == "--help" || word == "--version") return;
  std::string names;
  for (const auto& command : commands) {
    if (command->name() == word) return;
    names += (names.empty() ? "" : ", ") + command->name();
  }
  if (word.starts_with('-'))
    throw InputError(fmt::format("options follow the command, as in `{} build KQvK --dir DIR`", own_command()));
  throw InputError(fmt::format("{} is not a command; use one of {}", excerpt(word), names));
}

}  // namespace

int run_program(const std::string& name, const std::string& summary, std::span<const std::unique_ptr<Command>> commands,
                int argc, const char* const* argv) {
  return guarded([&] {
    Options options;
    CLI::App app(summary, name);
    app.require_subcommand(0, 1);
    app.footer(fmt::format("`{} COMMAND --help` lists a command's options.", own_command()));
    for (const auto& command : commands)
      declare_command(*app.add_subcommand(command->name(), command->summary())->footer(""), *command, options);
    if (argc < 2) {
      std::fputs(app.help().c_str(), stderr);
      return exit_wrong_use;
    }
    require_command_first(commands, argv[1]);
    if (!parse_command_line(app, argc, argv)) return exit_done;
    for (const auto& command : commands)
      if (app.got_subcommand(command->name())) return command->run(options);
    return exit_wrong_use;
  });
}

int run_program(const std::string& name, Command& command, int argc, const char* const* argv) {
  return guarded([&] {
    Options options;
    CLI::App app(command.summary(), name);
    declare_command(app, command, options);
    return parse_command_line(app, argc, argv) ? command.run(options) : exit_done;
  });
}

}  // namespace ducktb
