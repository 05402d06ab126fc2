#include <malloc.h>

#include <csignal>
#include <string>
#include <system_error>

#include "base/error.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/output/streams.h"
#include "web/server.h"

namespace ducktb {
namespace {

// Threads inherit the mask, so from here on these signals reach sigwait alone.
sigset_t hold_ending_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

class ServeCommand final : public Command {
 public:
  ServeCommand() : Command("serve", "Serve the web page and the HTTP API") {}

  void declare(CLI::App& app) override {
    app.add_option("--port", port_, "The port; 0 takes any free one (default: 9000)")
        ->transform(number_between(0, 65535));
    app.add_option("--host", host_, "The address to listen on (default: 127.0.0.1)")->option_text("ADDRESS");
    app.add_flag("--no-build", no_build_, "Never build a table for a visitor");
  }

  int run(const Options& options) override {
    if (host_.empty()) throw InputError("--host is empty; give an address such as 127.0.0.1");
    web::SiteOptions settings;
    settings.build = options.build_options();
    settings.build.variant = options.variant;  // each rule set adopts the pieces of its own tables
    settings.build.memory = options.memory / 2;
    settings.cache_bytes = options.cache_bytes();
    settings.may_build = !no_build_;

    try {
      serve(settings);
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::resource_unavailable_try_again) throw;
      throw Error("cannot start the server's threads: raise the limit on memory or processes (ulimit -v, ulimit -u)");
    }
    return exit_done;
  }

 private:
  void serve(const web::SiteOptions& settings) const {
    ::mallopt(M_ARENA_MAX, 4);  // else each thread reserves 64 MiB, and leaves none under `ulimit -v`
    const sigset_t signals = hold_ending_signals();
    web::Site site(settings);
    const web::Server server(site, host_, port_);
    write_output(server.url() + '\n');
    flush_output();
    print_message("Serving the tables in " + settings.build.dir.string() + ". Open that URL; Ctrl-C ends the server.");
    int signal = 0;
    sigwait(&signals, &signal);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);  // a second one does not wait for a long report
  }

  std::string host_ = "127.0.0.1";
  int port_ = 9000;
  bool no_build_ = false;
};

}  // namespace

std::unique_ptr<Command> make_serve_command() { return std::make_unique<ServeCommand>(); }

}  // namespace ducktb
