#include "engine/engine.h"
#include "base/line_reader.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/output/streams.h"

namespace ducktb {
namespace {

class EngineCommand final : public Command {
 public:
  EngineCommand() : Command("engine", "Play from the tables, as an XBoard or UCI engine") {}

  void declare(CLI::App& app) override {
    app.add_flag("--no-build", no_build_, "Never build a missing table, however small");
  }

  int run(const Options& options) override {
    const auto say = [](std::string_view line) {
      write_output(std::string(line) + '\n');
      flush_output();
    };
    BuildOptions tables = options.build_options();
    tables.variant = options.variant;  // the engine follows the tables' own pieces as they change
    Engine engine({tables, options.cache_bytes(), !no_build_}, say);
    // One byte more than the engine takes, so that it sees and refuses a line that is too long.
    LineReader reader("-", Engine::max_command_bytes + 1);
    while (const std::optional<LineReader::Line> line = reader.next())
      if (!engine.handle(line->text)) break;
    return exit_done;
  }

 private:
  bool no_build_ = false;
};

}  // namespace

std::unique_ptr<Command> make_engine_command() { return std::make_unique<EngineCommand>(); }

}  // namespace ducktb
